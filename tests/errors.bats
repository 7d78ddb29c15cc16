# Bad input and bad usage get one message and no output.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset GENPIPE_DEVICE
    genpipe cc --emit-llvm "$KERNELS/pipe.cl" -o good.bc
}

# fails STATUS PATTERN ARGUMENT...: genpipe ends so, with nothing on stdout and one line on stderr.
# PATTERN is what follows "TOOL: error: ", or the whole of a message with a place.
fails() {
    local status=0
    genpipe "${@:3}" >stdout 2>stderr || status=$?
    echo "genpipe ${*:3}: status $status: $(<stderr)"
    [ "$status" -eq "$1" ]
    [ ! -s stdout ]
    [ "$(wc -l <stderr)" -eq 1 ]
    if [[ $2 == *error:* ]]; then
        grep -q -E "^$2" stderr
    else
        grep -q -E "^[a-z0-9]+: error: (bad.bc: )?$2" stderr
    fi
}

# cc_fails STATUS PATTERN ARGUMENT...: and an earlier output is left alone.
cc_fails() {
    mkdir -p out
    echo earlier >out/k.zebin
    fails "$1" "$2" cc -o out/k.zebin "${@:3}"
    [ "$(cat out/*)" = earlier ]
}

# refused_from STAGE PATTERN: that stage, the later ones and cc refuse bad.bc.
refused_from() {
    local stage reached=
    for stage in "${STAGES[@]}"; do
        [[ $stage != "$1" ]] || reached=yes
        [[ $reached ]] || continue
        fails 1 "$2" "$stage" <bad.bc
    done
    [ "$reached" ]
    cc_fails 1 "$2" bad.bc
}

# bad_source [CLANG_OPTION...]: compiles stdin to bad.bc with plain clang, which has every extension.
bad_source() {
    cat >bad.cl
    clang-22 -target spir64 -O2 -w -gline-tables-only "$@" -c -emit-llvm bad.cl -o bad.bc
}

# bad_ir: makes bad.bc of stdin, valid or not.
bad_ir() {
    { echo 'target triple = "spir64"' && cat; } | llvm-as-22 -disable-verify -o bad.bc
}

@test "empty input" {
    touch bad.bc bad.cl bad.ll
    refused_from prep 'the input is empty'
    fails 1 'the input is empty' report bad.bc
    cc_fails 1 'bad.cl: the input is empty' bad.cl
    cc_fails 1 'bad.ll: the input is empty' bad.ll
    cc_fails 1 'the input is empty' - </dev/null
}

@test "input that is not bitcode" {
    for file in "$KERNELS/pipe.cl" "$KERNELS/on_gpu.ll" "$BUILD/bin/genpipe" <(echo B); do
        cat "$file" >bad.bc
        refused_from prep 'the input is not LLVM bitcode'
    done
    genpipe emit <good.bc >bad.bc
    refused_from prep 'the input is a finished zebin'
}

@test "truncated bitcode, streams and binaries" {
    genpipe prep <good.bc >stream
    for file in good.bc stream; do
        for size in 4 19 1000 2001 3000; do
            head -c "$size" "$file" >bad.bc
            refused_from prep '.*truncated'
        done
    done
    genpipe emit <good.bc | head -c 1000 >cut.zebin
    fails 1 '.*truncated' report cut.zebin
}

@test "a module for another target" {
    for target in x86_64 spir nvptx64; do
        bad_source -target "$target" <<<'kernel void k(global int *a) { *a = 1; }'
        refused_from prep "the module is for the target '$target.*', not for spir64"
    done
}

@test "a module for another device" {
    genpipe prep <good.bc | llvm-dis-22 | sed 's/!"tgllp"/!"other"/' | llvm-as-22 -o bad.bc
    for stage in "${STAGES[@]}"; do
        fails 1 'the module is compiled for other, not for tgllp' "$stage" -d tgllp <bad.bc
        fails 1 "the module is compiled for the unknown device 'other'" "$stage" <bad.bc
    done
    GENPIPE_DEVICE=tgllp fails 1 'the module is compiled for other, not for tgllp' emit <bad.bc
}

@test "bitcode that is not valid IR" {
    bad_ir <<'END'
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 %late, ptr addrspace(1) %out
  %late = load i32, ptr addrspace(1) %out
  ret void
}
END
    refused_from prep 'the input is not valid IR'
}

@test "a call to an undefined function" {
    bad_source <<'END'
int missing(int);
kernel void k(global int *a)
{
    *a = missing(*a);
}
END
    refused_from prep "bad.cl:4:[0-9]+: error: call to the undefined function 'missing'"
    bad_source <<<'int __attribute__((overloadable)) mix(int); kernel void k(global int *a) { *a = mix(*a); }'
    refused_from prep "bad.cl:1:[0-9]+: error: call to 'mix'"
}

@test "an undefined variable" {
    bad_source <<<'extern constant int table[]; kernel void k(global int *a) { *a = table[*a]; }'
    refused_from lower "bad.cl:1:[0-9]+: error: the variable 'table' is not defined"
}

@test "recursion, direct or not" {
    bad_source -O0 <<'END'
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
int odd(int n) { return n ? even(n - 1) : 0; }
kernel void k(global int *a) { *a = even(*a); }
END
    refused_from prep "bad.cl:3:[0-9]+: error: recursion is not supported: 'even'"
}

@test "a local argument that asks for more alignment than the runtime gives" {
    bad_source <<'END'
typedef struct __attribute__((aligned(256))) { int x; } Big;
kernel void k(local Big *p, global int *out) { *out = (long)p; }
END
    cc_fails 1 'bad.cl:2: error: .*aligns local memory to at most 128 bytes' bad.cl
}

@test "pipes" {
    bad_source -cl-std=CL2.0 <<<'kernel void k(global int *a, read_only pipe int p) { read_pipe(p, a); }'
    refused_from prep 'bad.cl:1: error: .*pipe.* not supported'
}

@test "pipes and device-side enqueue in source" {
    printf '%s\n' 'kernel void k(global int *a)' '{' \
        'enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *a = 1; });' '}' >enqueue.cl
    printf '%s\n' '' '' 'kernel void k(global int *a, read_only pipe int p) { read_pipe(p, a); }' >pipe.cl
    for name in enqueue pipe; do
        for language in CL2.0 CL3.0; do
            run -1 genpipe cc -cl-std=$language $name.cl -o k.zebin
            [[ ${lines[0]} == *"$name.cl:3:"* && $output == *"$name"* && ! -e k.zebin ]]
        done
    done
}

@test "inline assembly" {
    bad_source <<<'kernel void k(void) { __asm__ volatile("nop"); }'
    refused_from prep 'bad.cl:1:[0-9]+: error: inline assembly'
}

@test "double on a device without it" {
    for work in '*a += 1' '*a = sqrt(*a)' '*a = *n' '*n = *a' '*n = a[0] < a[1]' '*n = (float)*a'; do
        bad_source <<<"kernel void k(global double *a, global int *n) { $work; }"
        refused_from lower 'bad.cl:1:[0-9]+: error: double is not supported on tgllp'
    done
    run -1 genpipe cc bad.cl -o k.zebin
    [[ $output == 'bad.cl:1:'*'requires cl_khr_fp64'* ]]
}

@test "more local or private memory than there is" {
    local use='big[a[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); a[0] = big[a[1]];'
    for count in 16385 '1 << 30'; do
        bad_source <<<"kernel void k(global int *a) { local int big[$count]; $use }"
        refused_from lower 'bad.cl:1[:0-9]*: error: .* 65536 bytes of local memory'
    done
    for count in '1 << 20' '1 << 30'; do
        bad_source <<<"kernel void k(global int *a) { int big[$count]; $use }"
        refused_from emit '(bad.cl:1[:0-9]*: error|[a-z]*: error: k, at .* alloca .*): .*private memory'
    done
}

@test "a printf that the host could not print" {
    bad_source <<<'kernel void k(global char *text) { printf("%s", text); }'
    refused_from lower "bad.cl:1:[0-9]+: error: printf's %s needs a string literal"
}

@test "a printf that lacks an argument gets one warning, which -w and -Werror govern" {
    echo 'kernel void k(int n) { printf("%d %d", n); }' >k.cl
    run -0 genpipe cc k.cl -o k.zebin
    [[ ${#lines[@]} -eq 1 && $output == 'k.cl:1:24: warning: '* ]]
    run -0 genpipe cc -w k.cl -o k.zebin
    [ -z "$output" ]
    cc_fails 1 'k.cl:1:24: error: ' -Werror k.cl
}

@test "cc hands a stage its options" {
    echo 'kernel void k(global int *a, int i) { a[i] = 1; }' >k.cl
    run -0 genpipe cc -v --assume-positive --stack=64 k.cl -o k.zebin
    [[ $output == *'s2s -d tgllp --assume-positive |'*'lower -d tgllp --stack=64 |'* ]]
    cc_fails 2 '--stack' --stack=much k.cl
}

@test "a mistake in the source gets clang's message alone" {
    echo 'kernel void k(void) { undeclared = 1; }' >bad.cl
    echo earlier >k.zebin
    run -1 genpipe cc bad.cl -o k.zebin
    [[ ${lines[0]} == 'bad.cl:1:23: error: '*undeclared* && ${lines[-1]} == '1 error generated.' ]]
    [ "$(<k.zebin)" = earlier ]
}

@test "without pipefail, the last stage fails for the first" {
    run -1 --separate-stderr dash <<<"$(genpipe env)"$'\necho text | s2s | printf | lower | match | emit'
    [ -z "$output" ]
}

@test "a stage's bad options" {
    for stage in "${STAGES[@]}"; do
        fails 2 "unknown option '--fast'" "$stage" --fast <good.bc
        fails 2 "unknown option '-x'" "$stage" -xy <good.bc
        fails 2 "option '-d' needs a value" "$stage" -d <good.bc
        fails 2 "unknown device 'vega'; the devices are: .*tgllp" "$stage" -d vega <good.bc
        fails 2 "more than one input: 'good.bc' and 'b'" "$stage" good.bc b
        fails 1 'cannot open absent: No such file' "$stage" absent
        fails 1 'the output ./good.bc would replace the input' "$stage" good.bc -o ./good.bc
    done
    for value in 7 16x '' -8; do
        fails 2 '--simd takes 8, 16 or 32' emit --simd="$value" <good.bc
        fails 2 '--vectors takes a number' emit --vectors="$value" <good.bc
    done
}

@test "every stage and link take a file, -o and --version" {
    for tool in "${STAGES[@]}" link; do
        genpipe "$tool" - <good.bc >piped
        genpipe "$tool" good.bc -o named </dev/null >stdout
        cmp piped named
        [ ! -s stdout ]
        head -c 1000 good.bc >cut.bc
        fails 1 'cut.bc: .*truncated' "$tool" -o named cut.bc
        cmp piped named
        [[ $(genpipe "$tool" --version) =~ ^genpipe\ [0-9]+\.[0-9]+ ]]
        run -1 dash -c "genpipe $tool --help >/dev/full"
    done
    genpipe emit -S good.bc -o named
    genpipe emit -S <good.bc | cmp - named
}

@test "the bare name printf takes -o, and leaves an operand to the shell" {
    run -0 dash <<<"$(genpipe env)"$'\nprintf -w -o named <good.bc; printf good.bc'
    [ "$output" = good.bc ]
    genpipe printf good.bc | cmp - named
}

@test "no binary goes to a terminal" {
    for tool in "${STAGES[@]}" link; do
        run -2 script -qec "genpipe $tool good.bc" /dev/null </dev/null
        [[ $output == "$tool: error: will not write a binary to a terminal"* ]]
    done
    run -0 script -qec 'genpipe emit -S good.bc && genpipe emit good.bc -o k' /dev/null </dev/null
    [[ $output == *send* && -s k ]]
}

@test "a stage verifies a stream that has changed since it was written" {
    genpipe lower good.bc -o stream
    llvm-dis-22 stream -o - | sed '0,/^  ret void/s//  %self = add i32 %self, 1\n&/' |
        llvm-as-22 -disable-verify -o bad.bc
    refused_from s2s 'the input is not valid IR'
    llvm-dis-22 stream -o - | sed 's/-p1:64:64-/-p1:8:64-/' | llvm-as-22 -o bad.bc
    refused_from prep "the module's data layout has changed since prep"
    LC_ALL=C sed 's/^tool: prep$/tool: [rep/' stream >bad.bc
    refused_from prep 'the reports are truncated or damaged'
    LC_ALL=C sed 's/^tool: prep$/tool: mine/' stream >edited
    genpipe emit edited | genpipe report | grep -x 'tool: mine'
    LC_ALL=C sed 's/^# crc32 ........$/# without a sum./' stream >plain
    run -1 cmp plain stream
    cmp <(genpipe emit -S plain) <(genpipe emit -S stream)
}

@test "the commands' bad usage" {
    fails 2 'no command given'
    fails 2 "unknown command 'compile'" compile
    fails 2 'env takes no argument' env bash
    fails 2 'usage: genpipe report' report a b
    fails 2 'an input file and -o OUTPUT are needed' cc good.bc
    cc_fails 2 'an input file and -o OUTPUT are needed'
    cc_fails 2 "unknown option '-cl-fastest'" -cl-fastest good.bc
    cc_fails 2 "option '-I' needs a value" good.bc -I
    cc_fails 2 "option '--header' needs a name and a file" good.bc --header a.h
    cc_fails 2 'more than one input' good.bc good.bc
    cc_fails 2 '-S and --emit-llvm exclude each other' -S --emit-llvm good.bc
    GENPIPE_DEVICE=vega cc_fails 2 "unknown device 'vega'" good.bc
}

@test "files that cannot be read or written" {
    cc_fails 1 'cannot open absent.cl: No such file' absent.cl
    cc_fails 1 'cannot open absent.h: No such file' --header a.h absent.h "$KERNELS/pipe.cl"
    fails 1 'cannot write absent/k.zebin: No such file' cc good.bc -o absent/k.zebin
    fails 1 'cannot write /dev/full: No space' cc good.bc -o /dev/full
    fails 1 'good.bc: the input holds no report' report good.bc
    cp good.bc copy.bc
    fails 1 'the output ./copy.bc would replace the input' cc copy.bc -o ./copy.bc
    cmp good.bc copy.bc
    run -1 dash -c 'genpipe emit <good.bc >/dev/full'
    [[ $output == 'emit: error: cannot write stdout: No space'* ]]
}

@test "a closed pipe, a full disk and a limit on file size each get one message" {
    mkfifo pipe
    for command in 'prep good.bc' 'link good.bc' 'emit -S good.bc' 'cc good.bc -o -'; do
        run -1 dash -c "exec 4<>pipe 5>pipe 4<&-; genpipe $command >&5"
        [[ ${#lines[@]} -eq 1 && $output == *'error: cannot write stdout: Broken pipe' ]]
        run -1 dash -c "genpipe $command >/dev/full"
        [[ ${#lines[@]} -eq 1 && $output == *'error: cannot write stdout: No space'* ]]
    done
    mkdir out
    echo earlier >out/k
    run -1 dash -c 'ulimit -f 1; genpipe prep good.bc -o out/k'
    [ "$output" = 'prep: error: cannot write out/k: File too large' ]
    [ "$(cat out/*)" = earlier ]
}

@test "an interrupt ends cc and what it has started, and leaves the earlier output" {
    mkdir out
    echo earlier >out/k.zebin
    mkfifo slow.spv
    for signal in INT TERM HUP; do
        env --default-signal genpipe cc slow.spv -o out/k.zebin 2>stderr 3>&- &
        exec 5>slow.spv # returns once link reads it
        kill -s $signal $!
        status=0
        wait $! || status=$?
        [ "$(kill -l $status)" = $signal ]
        [ "$(<stderr)" = 'genpipe: error: interrupted' ]
        [ "$(cat out/*)" = earlier ]
        run ! dash -c 'echo anyone >&5'
        exec 5>&-
    done
}

@test "a name from the input cannot break a message's line" {
    bad_ir <<'END'
declare void @"two\0Alines\1B[31m"()
define spir_kernel void @k() {
  call void @"two\0Alines\1B[31m"()
  ret void
}
END
    fails 1 ".*undefined function 'two\?lines\?\[31m'" prep bad.bc
}

# flip_bits OFFSET MASK: bad.bc is good.bc with those bits of one byte inverted.
flip_bits() {
    local byte
    cp good.bc bad.bc
    byte=$(od -A n -t u1 -j "$1" -N 1 good.bc)
    printf %b "\\$(printf %03o $((byte ^ $2)))" | dd of=bad.bc bs=1 seek="$1" conv=notrunc status=none
}

@test "bitcode that names a later LLVM is refused" {
    # The writer's name is in 6-bit letters, and byte 20 ends the 2 that follows "LLVM".
    flip_bits 20 3
    llvm-bcanalyzer-22 -dump bad.bc | grep -q "'LLVM62\."
    fails 1 '.*from LLVM 62; this genpipe reads that of LLVM 22 and earlier' prep bad.bc
}

@test "bitcode of a later epoch is refused" {
    # The epoch is the 6-bit field that follows the writer's name, "LLVM22...".
    local offset found=
    for ((offset = 20; offset < 32; offset++)); do
        flip_bits $offset 0x88
        run genpipe prep bad.bc -o out
        [[ $output != *'epoch'* ]] || found=$output
    done
    [[ $found == 'prep: error: bad.bc: '*'from a later LLVM'*'Incompatible epoch'* ]]
}

@test "a row's move with a size that does not exist" {
    # shellcheck source=tests/explicit/module.bash
    source "$ROOT/tests/explicit/module.bash"
    make_module "$EXPLICIT/threads.cpp" threads
    genpipe lower threads.bc | llvm-dis-22 |
        sed -E '/call .*@gen.move/s/i32 [0-9]+(, i32 [0-9]+, i32 [0-9]+\))/i32 0\1/' | llvm-as-22 -o bad.bc
    fails 1 '.*there is no such region' emit bad.bc
}

@test "an atomic with more data than its operation takes" {
    bad_source <<<'kernel void k(global long *a) { a[1] = atom_cmpxchg(a, a[2], a[3]); }'
    genpipe lower bad.bc | llvm-dis-22 | sed '/call .*@gen.atomic/s/i32 10,/i32 7,/' | llvm-as-22 -o changed.bc
    fails 1 'bad.cl:1:[0-9]+: error: there is no such access' emit changed.bc
}

@test "a part of an argument, or a modifier, that does not exist" {
    bad_source <<<'kernel void k(global float *a, long n) { a[0] = -a[n >> 32] * a[1]; }'
    genpipe match bad.bc | llvm-dis-22 >matched.ll
    sed '/call .*@gen.argument/s/i32 4)/i32 1)/' matched.ll | llvm-as-22 -o changed.bc
    fails 1 '.*error: .*the argument has no such dword' emit changed.bc
    sed '/call .*@gen.modify/s/i32 1)/i32 7)/' matched.ll | llvm-as-22 -o changed.bc
    fails 1 '.*error: .*there is no such modifier' emit changed.bc
}

# LLVM's assembler refuses this, but neither its reader nor its verifier does.
@test "a constant address whose index is no integer" {
    cat >make.c <<'END'
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
int main(void)
{
    LLVMContextRef c = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", c);
    LLVMTypeRef word = LLVMInt32TypeInContext(c), none = LLVMVoidTypeInContext(c);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, word, "x", 1);
    LLVMValueRef index = LLVMConstReal(LLVMFloatTypeInContext(c), 1);
    LLVMValueRef kernel = LLVMAddFunction(module, "k", LLVMFunctionType(none, 0, 0, 0));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(c);
    LLVMSetTarget(module, "spir64");
    LLVMSetInitializer(variable, LLVMConstNull(word));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(c, kernel, ""));
    LLVMBuildStore(builder, LLVMConstNull(word), LLVMConstGEP2(word, variable, &index, 1));
    LLVMBuildRetVoid(builder);
    return LLVMWriteBitcodeToFile(module, "bad.bc");
}
END
    # shellcheck disable=SC2046 # they are words
    cc make.c $(llvm-config-22 --cflags --ldflags --libs) -o make
    ./make
    refused_from prep '.*an index is not an integer'
}

# dwords NUMBER...: in little-endian bytes.
dwords() {
    local number shift
    for number; do
        for shift in 0 8 16 24; do printf %b "\\$(printf %03o $((number >> shift & 255)))"; done
    done
}

@test "the simulator stops at a ring whose commands never reach its tail" {
    {
        for page in 0 1 2 3; do dwords 2 0 16 0 $page $((page << 12 | 1)) 0; done
        # The ring's tail, a context, and its submission.
        for write in '0x2030 2' '0x2510 0x1000' '0x2550 1'; do
            # shellcheck disable=SC2086 # a register and its value
            dwords 0 0 12 1 $write
        done
    } >traffic
    run -1 timeout 60 genpipe sim -- "$BUILD/tests/damage/traffic" replay traffic
    [[ $output == 'sim: error: no command of the ring ends at its tail'* ]]
}

@test "a sample of damaged inputs gives no signal, no hang and no output on failure" {
    DAMAGE_FOLDER=$PWD "$ROOT/scripts/damage" "$BUILD" 0+260
}
