.POSIX:
.SUFFIXES:

BUILD = build
PREFIX = /usr/local
CC = cc
CXX = c++
CFLAGS = -O2 -g
WARNINGS = -Wall -Wextra
LLVM = /usr/lib/llvm-22
LLVM_LINK = static
LIBCLC = /usr/lib/clc/nvptx64--.bc
JOBS != nproc
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

VERSION != sed -n 's/.*define GENPIPE_VERSION "\(.*\)"/\1/p' lib/version.h
LLVM_VERSION != { $(LLVM)/bin/llvm-config --version || echo $(LLVM); } 2>/dev/null | sed 's/\..*//; s/.*-//'
LLVM_19_FLAGS = -include lib/ir/llvm19.h
CLANG_19_FLAGS = -include lib/builtins/clang19.h
PACKAGES = LLVM_VERSION=$(LLVM_VERSION) LIBCLC=$(LIBCLC) scripts/packages

SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -I. -isystem $(LLVM)/include \
	-DLLVM_BINDIR='"$(LLVM)/bin"' $(LLVM_$(LLVM_VERSION)_FLAGS)
OBJ = $(BUILD)/obj
LIBEXEC = $(BUILD)/libexec/genpipe
SHARE = $(BUILD)/share/genpipe
MANUAL = $(BUILD)/share/man/man1
LIBRARY = $(OBJ)/lib.a
CHECKED = $(OBJ)/packages-checked

# Loading shared libraries takes longer than most kernels take to compile, so the compiler links
# statically and keeps only what it uses. LLVM_LINK=shared is for packagers.
# A sanitizer needs STATIC and POOLS to be empty.
# glibc warns of two functions that LLVM has for "~" in paths, and no stage gives LLVM a path.
static_STATIC = -static -Wl,--defsym=getpwnam_r=abort,--defsym=getpwuid_r=abort
static_LDFLAGS = -no-pie -static-libstdc++ -static-libgcc -L$(OBJ)/llvm/$($(@F)_RUNS)
static_TRIMMED = $(OBJ)/llvm/done
static_POOLS = $(OBJ)/lib/ir/static/pools.o
prep_RUNS = passes
lower_RUNS = passes
STATIC = $($(LLVM_LINK)_STATIC)
POOLS = $($(LLVM_LINK)_POOLS)
STAGE_LDFLAGS = $(STATIC) $($(LLVM_LINK)_LDFLAGS) -Wl,--gc-sections
LLVM_LIBS = $$($(LLVM)/bin/llvm-config --link-$(LLVM_LINK) --ldflags --libs passes linker bitwriter) -lz -lzstd

OBJECTS_OF = sh -c 'for f; do echo "$(OBJ)/$${f%.c}.o"; done' -
OBJECTS != $(OBJECTS_OF) $$(find lib tools tests -name '*.c') examples/*.c
LIB_OBJECTS != $(OBJECTS_OF) lib/*.c lib/*/*.c
GENPIPE_OBJECTS != $(OBJECTS_OF) tools/genpipe/*.c
LINK_OBJECTS != $(OBJECTS_OF) tools/link/*.c
PREP_OBJECTS != $(OBJECTS_OF) tools/prep/*.c
S2S_OBJECTS != $(OBJECTS_OF) tools/s2s/*.c
PRINTF_OBJECTS != $(OBJECTS_OF) tools/printf/*.c
INTRIN_OBJECTS != $(OBJECTS_OF) tools/intrin/*.c
LOWER_OBJECTS != $(OBJECTS_OF) tools/lower/*.c tools/lower/*/*.c
MATCH_OBJECTS != $(OBJECTS_OF) tools/match/*.c
EMIT_OBJECTS != $(OBJECTS_OF) tools/emit/*.c
SIM_OBJECTS != $(OBJECTS_OF) tools/sim/*.c
RUN_OBJECTS != $(OBJECTS_OF) tools/run/*.c
LAYER_OBJECTS != $(OBJECTS_OF) tools/layer/*.c
BUILTIN_SOURCES != echo lib/builtins/*.cl
BUILTINS = $(BUILTIN_SOURCES:%.cl=$(OBJ)/%.bc)

# Each C file of examples/ and tests/ is one OpenCL program, but those of tests/fuzz make one.
HOST_SOURCES != find examples/*.c tests -name '*.c' ! -path 'tests/fuzz/*'
LAUNCH_OBJECTS != $(OBJECTS_OF) tools/launch/*.c
FUZZ_OBJECTS != $(OBJECTS_OF) tests/fuzz/*.c
HOSTS = $(HOST_SOURCES:%.c=$(BUILD)/%)

STAGES = $(LIBEXEC)/prep $(LIBEXEC)/s2s $(LIBEXEC)/printf $(LIBEXEC)/intrin $(LIBEXEC)/lower \
	$(LIBEXEC)/match $(LIBEXEC)/emit
TOOLS = $(STAGES) $(LIBEXEC)/link $(LIBEXEC)/sim $(LIBEXEC)/run $(LIBEXEC)/launch \
	$(LIBEXEC)/layer.so
DATA = $(LIBEXEC)/builtins.bin $(LIBEXEC)/extensions.h
SHARED = $(SHARE)/genpipe.mk $(SHARE)/genpipe.bash $(SHARE)/report.css $(SHARE)/report.js
TO = $(DESTDIR)$(PREFIX)
COMPLETION = share/bash-completion/completions/genpipe

.PHONY: all hosts ready install uninstall dist deb test-installs demo test conformance apps corpus bench accuracy \
	fuzz planted-bugs damage sanitize lint clean

all: $(BUILD)/bin/genpipe $(TOOLS) $(DATA) $(SHARED) $(SHARE)/recipe-shell $(MANUAL)/genpipe.1

hosts: $(HOSTS) $(BUILD)/tests/launch $(BUILD)/tests/fuzz

install: all
	install -d "$(TO)/libexec/genpipe" "$(TO)/share/genpipe" "$(TO)/share/doc/genpipe"
	install -D $(BUILD)/bin/genpipe "$(TO)/bin/genpipe"
	install $(TOOLS) "$(TO)/libexec/genpipe"
	install -m 644 $(DATA) "$(TO)/libexec/genpipe"
	install $(SHARE)/recipe-shell "$(TO)/share/genpipe"
	install -m 644 $(SHARED) "$(TO)/share/genpipe"
	install -D -m 644 -t "$(TO)/share/man/man1" $(MANUAL)/*.1
	install -D -m 644 share/completion.bash "$(TO)/$(COMPLETION)"
	cp -R README.md CHANGELOG.md LICENSE NOTICE docs examples "$(TO)/share/doc/genpipe"
	chmod -R a+rX,go-w "$(TO)/share/doc/genpipe"

uninstall:
	rm -rf "$(TO)/libexec/genpipe" "$(TO)/share/genpipe" "$(TO)/share/doc/genpipe"
	rm -f "$(TO)/bin/genpipe" "$(TO)/$(COMPLETION)" "$(TO)/share/man/man1/genpipe.1" \
		"$(TO)"/share/man/man1/genpipe-*.1

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=genpipe-$(VERSION)/ -o $(BUILD)/genpipe-$(VERSION).tar.gz HEAD

deb:
	@$(PACKAGES) install build deb
	@$(MAKE) -j $(JOBS) all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	packaging/deb $(BUILD)/deb $(VERSION) $(LLVM_VERSION) $(BUILD)
	rm -rf $(BUILD)/deb

test-installs:
	@$(PACKAGES) install build run test habits deb installs
	BUILD=$(BUILD) bats --timing tests/installs

demo:
	@$(PACKAGES) install build run
	@$(MAKE) -j $(JOBS) all hosts
	@examples/demo $(BUILD)

ready:
	@$(PACKAGES) install build run test habits
	@$(MAKE) -j $(JOBS) all hosts

test: ready
	scripts/test $(BUILD)

damage: ready
	scripts/damage $(BUILD)

sanitize:
	@$(PACKAGES) install build run test
	@ASAN_OPTIONS=detect_leaks=0 $(MAKE) -j $(JOBS) BUILD=$(BUILD)/sanitized STATIC= POOLS= \
		CFLAGS='-O1 -g $(SANITIZERS)' LDFLAGS='$(LDFLAGS) $(SANITIZERS)' all hosts
	scripts/sanitize $(BUILD)/sanitized

conformance: ready
	scripts/conformance $(BUILD)

apps: ready
	@$(PACKAGES) install apps
	scripts/apps $(BUILD)

corpus: ready
	scripts/corpus $(BUILD)

bench: ready
	scripts/bench $(BUILD)

accuracy: ready
	scripts/accuracy $(BUILD)

fuzz: ready
	scripts/fuzz $(BUILD)

planted-bugs: ready
	scripts/fuzz-planted $(BUILD)

lint:
	@$(PACKAGES) install build lint
	scripts/lint $(SOURCE_FLAGS)

clean:
	rm -rf $(BUILD)

$(CHECKED):
	@$(PACKAGES) check build
	@mkdir -p $(@D)
	@touch $@

# An object's source and headers are in its .d file, which its first build writes.
$(OBJECTS): $(CHECKED) Makefile
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS) -MMD -MP \
		-c $(@:$(OBJ)/%.o=%.c) -o $@

$(LIBRARY): $(LIB_OBJECTS)
	rm -f $@
	$(AR) -rcs $@ $(LIB_OBJECTS)

$(static_TRIMMED): $(CHECKED) scripts/trim-llvm
	scripts/trim-llvm $(LLVM) $(@D)

# A linker leaves its output in small pieces of the page cache. A copy maps, and starts, faster.
$(LIBEXEC)/link: $(LINK_OBJECTS)
$(LIBEXEC)/prep: $(PREP_OBJECTS)
$(LIBEXEC)/s2s: $(S2S_OBJECTS)
$(LIBEXEC)/printf: $(PRINTF_OBJECTS)
$(LIBEXEC)/intrin: $(INTRIN_OBJECTS)
$(LIBEXEC)/lower: $(LOWER_OBJECTS)
$(LIBEXEC)/match: $(MATCH_OBJECTS)
$(LIBEXEC)/emit: $(EMIT_OBJECTS)
$(OBJ)/mkbuiltins: $(OBJ)/tools/mkbuiltins/main.o
$(STAGES) $(LIBEXEC)/link $(OBJ)/mkbuiltins: $(POOLS) $(LIBRARY) $($(LLVM_LINK)_TRIMMED)
	@mkdir -p $(@D)
	$(CXX) $(STAGE_LDFLAGS) $(LDFLAGS) -o $@.linked $$($(OBJECTS_OF) $$(find tools/$(@F) -name '*.c' | sort)) \
		$(POOLS) $(LIBRARY) $(LLVM_LIBS) -lyaml
	install $@.linked $@ && rm $@.linked

$(BUILD)/bin/genpipe: $(GENPIPE_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(STATIC) $(LDFLAGS) -o $@ $(GENPIPE_OBJECTS) $(LIBRARY) -lyaml

$(LIBEXEC)/sim: $(SIM_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(SIM_OBJECTS) $(LIBRARY) -lyaml -l:libiga64.so.1 -lm -lpthread

$(LIBEXEC)/run: $(RUN_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(RUN_OBJECTS) $(LIBRARY)

$(LIBEXEC)/layer.so: $(LAYER_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -o $@ $(LAYER_OBJECTS) $(LIBRARY) -lyaml -lpthread

$(HOSTS): $(HOST_SOURCES:%.c=$(OBJ)/%.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(@:$(BUILD)/%=$(OBJ)/%.o) $(LIBRARY) -lOpenCL -lm -lpthread

$(BUILD)/tests/launch: $(LIBEXEC)/launch
	@mkdir -p $(@D)
	ln -sf ../libexec/genpipe/launch $@

$(LIBEXEC)/launch: $(LAUNCH_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(LAUNCH_OBJECTS) $(LIBRARY) -lOpenCL -lm

$(BUILD)/tests/fuzz: $(FUZZ_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(FUZZ_OBJECTS) $(LIBRARY) -lOpenCL -lm

# The builtin library: libclc, with our own functions in place of some of its.
$(BUILTINS): $(CHECKED) Makefile
	@mkdir -p $(@D)
	$(LLVM)/bin/clang -target spir64 -cl-std=CL1.2 -O2 -fno-strict-aliasing $(WARNINGS) -emit-llvm \
		-MMD -MP $(CLANG_$(LLVM_VERSION)_FLAGS) -c $(@:$(OBJ)/%.bc=%.cl) -o $@

$(OBJ)/libclc.bc: $(CHECKED) lib/builtins/libclc.sed
	$(LLVM)/bin/llvm-dis $(LIBCLC) -o $(OBJ)/libclc.ll
	sed -f lib/builtins/libclc.sed $(OBJ)/libclc.ll | $(LLVM)/bin/llvm-as -o $@
	rm $(OBJ)/libclc.ll

$(LIBEXEC)/builtins.bin: $(OBJ)/mkbuiltins $(OBJ)/libclc.bc $(BUILTINS)
	@mkdir -p $(@D)
	$(LLVM)/bin/llvm-link $(OBJ)/libclc.bc $(BUILTINS:%=--override=%) -o $(OBJ)/builtins.bc
	$(OBJ)/mkbuiltins $(OBJ)/builtins.bc $@

$(LIBEXEC)/extensions.h: lib/builtins/extensions.h
	@mkdir -p $(@D)
	cp lib/builtins/extensions.h $@

$(SHARE)/genpipe.mk: share/genpipe.mk
$(SHARE)/genpipe.bash: share/genpipe.bash
$(SHARE)/recipe-shell: share/recipe-shell
$(SHARE)/report.css: share/report.css
$(SHARE)/report.js: share/report.js
$(SHARED) $(SHARE)/recipe-shell:
	@mkdir -p $(@D)
	cp share/$(@F) $@

$(MANUAL)/genpipe.1: share/genpipe.1 scripts/manual $(BUILD)/bin/genpipe $(TOOLS)
	scripts/manual $(BUILD)

-include $(OBJECTS:.o=.d) $(BUILTINS:.bc=.d)
