.POSIX:
.SUFFIXES:

BUILD = build
CC = cc
CFLAGS = -O2 -g
WARNINGS = -Wall -Wextra
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -I.
LIBEXEC = $(BUILD)/libexec/genpipe
LIBRARY = $(BUILD)/obj/lib.a

OBJECTS_IN = sh -c 'for f in $$(find "$$@" -name "*.c" | sort); do echo "$(BUILD)/obj/$${f%.c}.o"; done' -
OBJECTS != $(OBJECTS_IN) lib tools tests examples
LIB_OBJECTS != $(OBJECTS_IN) lib/*.c
GENPIPE_OBJECTS != $(OBJECTS_IN) tools/genpipe
SIM_OBJECTS != $(OBJECTS_IN) tools/sim
RUN_OBJECTS != $(OBJECTS_IN) tools/run
LAYER_OBJECTS != $(OBJECTS_IN) tools/layer
HOST_SOURCES != find examples tests -maxdepth 2 -name '*.c' | sort
HOSTS = $(HOST_SOURCES:%.c=$(BUILD)/%)

all: $(BUILD)/bin/genpipe

$(OBJECTS):
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden $(CFLAGS) -MMD -MP -c $(@:$(BUILD)/obj/%.o=%.c) -o $@

$(LIBRARY): $(LIB_OBJECTS)
	rm -f $@
	$(AR) -rcs $@ $(LIB_OBJECTS)

$(BUILD)/bin/genpipe: $(GENPIPE_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(GENPIPE_OBJECTS) $(LIBRARY) -lyaml

$(LIBEXEC)/sim: $(SIM_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(SIM_OBJECTS) $(LIBRARY) -lyaml -l:libiga64.so.1 -lm -lpthread

$(LIBEXEC)/run: $(RUN_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(RUN_OBJECTS) $(LIBRARY)

$(LIBEXEC)/layer.so: $(LAYER_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -o $@ $(LAYER_OBJECTS) $(LIBRARY) -lpthread

# Each C file of examples/ and tests/ is one OpenCL program.
$(HOSTS): $(HOST_SOURCES:%.c=$(BUILD)/obj/%.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(@:$(BUILD)/%=$(BUILD)/obj/%.o) $(LIBRARY) -lOpenCL -lm -lpthread

-include $(OBJECTS:.o=.d)
