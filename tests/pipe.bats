# The stream, the reports and the commands around the stages. kernels.bats runs what they make.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset GENPIPE_DEVICE
    cp "$KERNELS/pipe.cl" k.cl
    genpipe cc --emit-llvm k.cl -o k.bc
}

# The stages that have reported in the stream or zebin on stdin, on one line.
tools_in() {
    genpipe report | sed -n 's/^tool: //p' | xargs
}

# report_of STAGE: its report alone, from the stream or zebin on stdin.
report_of() {
    genpipe report | awk -v tool="$1" '$1 == "tool:" { wanted = $2 == tool } wanted && $0 != "---"'
}

# The stream

@test "llvm-dis reads every stage's output, and opt finds it valid" {
    for stage in prep s2s printf intrin lower match; do
        genpipe "$stage" <k.bc >next.bc
        mv next.bc k.bc
        llvm-dis-22 k.bc -o - | grep -q 'define .*spir_kernel void @pipe_demo('
        opt-22 -passes=verify -disable-output k.bc
    done
}

@test "a stream is a wrapper, bitcode and reports, padded to whole dwords" {
    for name in a ab abc abcd; do
        echo "kernel void $name(void) {}" | genpipe cc --emit-llvm - -o - | genpipe prep >stream
        read -r magic version offset size cpu < <(od -A n -t u4 -w20 -N 20 stream)
        [ "$magic $version $offset $cpu" = "$((0x0B17C0DE)) 0 20 0" ]
        [ $(($(wc -c <stream) % 4)) -eq 0 ]
        [ "$(tail -c +$((offset + size + 1)) stream)" = "$(genpipe report stream)" ]
    done
}

@test "a stage starts the ones that it needs, and not those that only optimise" {
    [ "$(genpipe s2s <k.bc | tools_in)" = 'prep s2s' ]
    [ "$(genpipe match <k.bc | tools_in)" = 'prep printf intrin lower match' ]
    [ "$(genpipe emit <k.bc | tools_in)" = 'prep printf intrin lower emit' ]
    [ "$(through intrin s2s emit <k.bc | tools_in)" = 'prep intrin s2s printf lower emit' ]
}

@test "each stage removes what it is for" {
    genpipe prep <k.bc | llvm-dis-22 >prepared.ll
    [ "$(grep -c '^define' prepared.ll)" -eq 1 ]
    for case in 's2s:load .*addrspace(1)' 'printf:call .*@printf' 'intrin:call .*@llvm.mem' \
        'lower:= sdiv i64'; do
        grep -q "${case#*:}" prepared.ll
        genpipe "${case%%:*}" <k.bc | llvm-dis-22 >after.ll
        run -1 grep "${case#*:}" after.ll
    done
}

@test "running a stage twice changes nothing" {
    for stage in prep s2s printf intrin lower match; do
        genpipe "$stage" <k.bc >once
        genpipe "$stage" <once >twice
        cmp once twice
        mv once k.bc
    done
    through prep s2s printf intrin lower <k.bc | cmp - twice
}

@test "the same input gives the same bytes, in every run and from any folder" {
    mkdir 'another folder'
    cp "$KERNELS"/{*.cl,each.h} .
    cp ./*.cl each.h 'another folder'
    for file in k.cl flow.cl memory.cl printf.cl pressure.cl; do
        genpipe cc -w "$file" -o first
        (cd 'another folder' && env -u GENPIPE_CHECK MALLOC_PERTURB_=90 genpipe cc -w "$file" -o ../second)
        cmp first second
    done
}

# Reports

@test "a report counts each kernel's rewrites, and locates what was missed" {
    cat >two.cl <<'END'
#pragma OPENCL FP_CONTRACT OFF
kernel void plain(global float *a)
{
    a[0] = a[1] * a[2] + a[3];
}
kernel void mixed(global int *a, global int *b, int n)
{
    *(n ? a : b) = n;
}
END
    genpipe cc two.cl -o two.zebin
    report_of match <two.zebin | sed 's/rewrites: {.*single: [1-9].*}/rewrites: {}/' | diff - <(
        cat <<'END'
tool: match
format: 1
device: tgllp
kernels:
- name: plain
  rewrites: {}
  missed:
  - {id: mad, at: 'two.cl:4', why: contraction is off}
- name: mixed
  rewrites: {}
END
    )
    through s2s < <(genpipe cc --emit-llvm two.cl -o -) >stream
    [ "$(figure load plain <stream) $(figure store plain <stream)" = '3 1' ]
    [ "$(figure kept mixed <stream)" -eq 1 ]
    genpipe report stream | grep -q "{id: store, at: 'two.cl:8', why: .*more than one place}"
}

@test "without line tables, a miss names the function and the instruction" {
    echo 'kernel void mixed(global int *a, global int *b, int n) { *(n ? a : b) = n; }' |
        clang-22 -target spir64 -x cl -c -emit-llvm - -o - | genpipe s2s | genpipe report >reports
    grep -q "{id: store, at: 'mixed, at store'" reports
}

@test "emit's figures describe the binary" {
    cat >sizes.cl <<'END'
kernel void sizes(global int *a)
{
    local int shared[100];
    int own[25];
    shared[a[0]] = own[a[1]] = a[2];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[0] = shared[a[3]] + own[a[4]];
}
END
    genpipe cc sizes.cl -o k.zebin
    genpipe cc -S sizes.cl -o k.s
    iga -a k.s -o code
    [ "$(figure local_bytes sizes <k.zebin) $(figure private_bytes sizes <k.zebin)" = '400 100' ]
    [ "$(figure bytes sizes <k.zebin)" -eq "$(wc -c <code)" ]
    [ "$(figure instructions sizes <k.zebin)" -eq "$(grep -c -v -E '^(//|$)|:$' k.s)" ]
    llvm-readelf-22 -p .ze_info k.zebin | grep -q "simd_size: $(figure simd sizes <k.zebin)"
}

@test "times appear only with --time, also for the stages that another one starts" {
    genpipe cc k.cl -o - | genpipe report >reports
    run -1 grep cpu_microseconds reports
    [ "$(genpipe cc --time k.cl -o - | genpipe report | grep -c -E '^cpu_microseconds: [1-9]')" -eq 7 ]
    [ "$(genpipe lower --time <k.bc | genpipe report | grep -c '^cpu_microseconds')" -eq 4 ]
}

@test "names that YAML would take for something else stay text" {
    local file=$'it\'s: #\xff.cl'
    cat >"$file" <<'END'
kernel void null(global int *a, global int *b, int n) { *(n ? a : b) = n; }
kernel void No(void) {}
kernel void größe(void) {}
END
    genpipe cc "$file" -o k.zebin
    report_of s2s <k.zebin >reports
    [ "$(sed -n 's/^- name: //p' reports | paste -s)" = $'\'null\'\t\'No\'\t\'größe\'' ]
    grep -q -F "at: 'it''s: #?.cl:1'" reports
    ocloc validate -file k.zebin | grep -q 'contains 3 kernels'
}

@test "opt drops the earlier reports, but the module remembers its stages" {
    [ "$(through s2s printf intrin 'opt -passes=verify' emit <k.bc | tools_in)" = 'lower emit' ]
}

@test "a stage with nothing to do passes the bitcode on, and still counts as run" {
    genpipe cc --emit-llvm - -o - <<<'kernel void k(global int *a) { *a = 1; }' | genpipe s2s >before
    through printf intrin <before >after
    cmp <(llvm-dis-22 <before) <(llvm-dis-22 <after)
    [ "$(through printf intrin emit <after | tools_in)" = 'prep s2s printf intrin lower emit' ]
    [ "$(through lower 'opt -passes=verify' emit <after | tools_in)" = emit ]
}

# genpipe env

@test "after genpipe env, printf with a format is still the shell's own" {
    for shell in dash bash; do
        run -0 "$shell" <<'END'
eval "$(genpipe env)"
printf '%s-%03d|' a 7 b 8
printf -- '-d|'
printf '%s|' --time
printf ''
printf -d tgllp --time <k.bc | genpipe report | grep -c '^tool: printf'
END
        [ "$output" = 'a-007|b-008|-d|--time|1' ]
    done
    run -0 bash <<<"$(genpipe env)"'; printf -v word %s-%s a b; declare -p word'
    [ "$output" = 'declare -- word="a-b"' ]
}

# genpipe cc

@test "cc gives what the stages give, from source, stdin, bitcode or text" {
    through "${STAGES[@]}" <k.bc >piped
    llvm-dis-22 --preserve-ll-uselistorder k.bc -o k.ll
    for input in k.cl k.bc k.ll; do
        genpipe cc "$input" -o k.zebin
        cmp piped k.zebin
    done
    { echo '#line 1 "k.cl"' && cat k.cl; } | genpipe cc - -o - | cmp - piped
}

@test "cc -v prints a pipeline that a shell can run" {
    mv k.cl "it's here.cl"
    for input in "it's here.cl" k.bc; do
        genpipe cc -v -D 'UNUSED=a b' "$input" -o k.zebin 2>pipeline
        dash pipeline | cmp - k.zebin
    done
}

@test "cc -S writes the binary's assembly" {
    genpipe cc k.cl -o k.zebin
    genpipe cc -S k.cl -o - >k.s
    check_binary k.zebin k.s
}

@test "cc passes on -D, -U and -I, joined or apart" {
    mkdir headers
    echo '#define JOIN(a, b) a##b
          #define NAME(a, b) JOIN(a, b)' >headers/name.h
    cat >named.cl <<'END'
#include "name.h"
kernel void NAME(FIRST, NAME(SECOND, THIRD))(void) {}
END
    genpipe cc -I headers -DFIRST=a -D SECOND=b -DTHIRD=c -U THIRD named.cl -ok.zebin
    [ "$(kernels_of k.zebin)" = abTHIRD ]
}

@test "cc only warns of what Intel's compiler lets pass" {
    echo 'kernel void k(global float *a) { global float2 *pair = a; *pair = 1; }' >loose.cl
    run -0 genpipe cc loose.cl -o k.zebin
    [[ $output == *'loose.cl:1:'*'warning: incompatible pointer types'* ]]
    [ "$(kernels_of k.zebin)" = k ]
}

@test "cc replaces an output in place: its mode and a link to it stay" {
    echo old >target
    chmod 640 target
    ln -s target link
    genpipe cc k.cl -o link
    [ -L link ]
    [ "$(stat -c %a target) $(kernels_of target)" = '640 pipe_demo' ]
}

@test "a file without kernels gives a valid binary without kernels" {
    echo 'int undefined(int); int unused(int x) { return undefined(x); }' >helper.cl
    echo '// nothing yet' >comment.cl
    for file in helper.cl comment.cl; do
        genpipe cc "$file" -o k.zebin
        ocloc validate -file k.zebin >verdict
        grep -q 'is VALID' verdict
        grep -q 'contains 0 kernels' verdict
        report_of emit <k.zebin | grep -q -x -F 'kernels: []'
    done
}

@test "a device's alias is the same device" {
    genpipe cc k.cl -o k.zebin
    through 'prep -d tgl' 's2s --device=tgllp' printf intrin lower match emit <k.bc | cmp - k.zebin
    GENPIPE_DEVICE=unknown genpipe cc -d tgl k.cl -o - | cmp - k.zebin
}

@test "every command explains itself" {
    genpipe --help >summary
    for command in cc report env "${STAGES[@]}"; do
        grep -q "^  $command " summary
        run -0 --separate-stderr genpipe "$command" --help
        [[ ${lines[0]} == usage:*"genpipe $command"* ]]
    done
}

@test "an installed tree can be moved, and reached through a link" {
    # -o: a test must not rebuild the tree under the others.
    MAKEFLAGS='' make -s -C "$ROOT" -o all install BUILD="$BUILD" PREFIX="$PWD/prefix"
    [ "$(ls prefix/bin)" = genpipe ]
    mv prefix "it's moved"
    ln -s "it's moved/bin/genpipe" linked
    genpipe cc k.cl -o k.zebin
    ./linked cc -v k.cl -o - 2>pipeline | cmp - k.zebin
    [ "$(grep -c 'moved/libexec/genpipe/' pipeline)" -eq 8 ]
    dash <<<"$(./linked env)"$'\ns2s <k.bc | match | emit' | cmp - k.zebin
}
