GENPIPE_MK != genpipe path genpipe.mk
include $(GENPIPE_MK)

CLFLAGS = -cl-mad-enable
KERNELS = brighten.zebin blur.zebin square.zebin

all: $(KERNELS)

# The others come from the suffix rules. This one spells the pipe out.
square.zebin: square.bc
	cat square.bc | s2s | printf | lower | match | emit > $@

test: all
	bats kernels.bats

clean:
	rm -f *.zebin *.bc *.d

.PHONY: all test clean

-include $(KERNELS:=.d) square.bc.d
