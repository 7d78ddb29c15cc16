GENPIPE_MK != genpipe path genpipe.mk
include $(GENPIPE_MK)

LLVM_CONFIG = llvm-config-22

wave.zebin: wave.bc native
	./native < wave.bc | s2s | printf | lower | match | emit > $@

native: native.c
	$(CC) $$($(LLVM_CONFIG) --cflags) native.c -o $@ $$($(LLVM_CONFIG) --ldflags --libs)

clean:
	rm -f native wave.bc wave.bc.d wave.zebin
