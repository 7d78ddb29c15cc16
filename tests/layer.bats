# genpipe run and its OpenCL layer.

bats_require_minimum_version 1.5.0
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo 'kernel void store(global int *out) { *out = VALUE; }' >store.cl
    layer=$(realpath "$BUILD/libexec/genpipe/layer.so")
}

calls() {
    with_ours "$BUILD/tests/layer/calls" "$1"
}

linking() {
    with_ours "$BUILD/tests/layer/linking" "$1"
}

# store_with OPTIONS
store_with() {
    with_ours "$BUILD/tests/launch" --options "$1" store.cl 'store int[1]'
}

# Runs `store` from a copy of the tree whose genpipe is the shell script on stdin.
store_with_compiler() {
    local tree="$PWD/moved tree"
    mkdir -p "$tree/bin" "$tree/libexec/genpipe"
    cp "$BUILD"/libexec/genpipe/{run,layer.so} "$tree/libexec/genpipe"
    { echo '#!/bin/sh' && cat; } >"$tree/bin/genpipe"
    chmod +x "$tree/bin/genpipe"
    on_gpu "$tree/libexec/genpipe/run" "$BUILD/tests/launch" --options "$1" store.cl 'store int[1]'
}

@test "run explains itself, and refuses bad usage" {
    run -0 genpipe run --help
    [[ $output == "usage: genpipe run"* ]]
    run -2 genpipe run
    [[ $output == *"no program given"* ]]
    run -2 genpipe run --fast true
    [[ $output == *"unknown option '--fast'"* ]]
    run -1 genpipe run -- ./absent
    [[ $output == *"cannot run ./absent"* ]]
}

@test "run passes on the arguments and the exit status" {
    run -0 genpipe run printf '%s|' --help 'a b'
    [[ $output == "--help|a b|" ]]
    run -7 genpipe run -- sh -c 'exit 7'
}

@test "run keeps other layers, and lists its own once" {
    OPENCL_LAYERS=other.so run -0 genpipe run -- genpipe run -- printenv OPENCL_LAYERS
    [[ $output == "$layer:other.so" ]]
}

@test "run does not start the program without the layer" {
    mkdir -p libexec/genpipe
    cp "$BUILD/libexec/genpipe/run" libexec/genpipe
    run -1 libexec/genpipe/run touch started
    [[ $output == *"cannot read"*layer.so* && ! -e started ]]
}

@test "a moved tree runs its own compiler, with the options as words and the source on stdin" {
    run -1 store_with_compiler $'-I "a b"  -DA="c d"e\t-DB=\'\\t\' -DC=\\"f\\" g\\ h "" $(i)' <<'END'
printf '%s|' "$@" >words
cat >source
exit 1
END
    [[ $(<words) == "cc|-d|${GENPIPE_DEVICE:-tgllp}|-I|a b|-DA=c de|-DB='\\t'|-DC=\"f\"|g h|\$(i)|-|-o|-|" ]]
    cmp source store.cl
}

@test "the device is that of the context's product family" {
    [[ ${GPU:-} != real ]] || skip "needs the simulator's devices"
    local pair
    for pair in skl kbl aml:kbl cfl whl:cfl cml:cfl apl glk tgllp rkl adl-s adl-p adl-n dg1 \
        acm-g10:dg2 acm-g11:dg2 acm-g12:dg2; do
        # shellcheck disable=SC2016 # the script expands it
        GENPIPE_DEVICE=${pair%:*} run -1 store_with_compiler '' <<<'echo "$3" >device; exit 1'
        [[ $(<device) == "${pair#*:}" ]]
    done
}

@test "an include folder may have spaces in its name" {
    mkdir 'my headers'
    echo '#define VALUE 41 + ONE' >'my headers/value.h'
    sed -i '1i #include "value.h"' store.cl
    run -0 store_with '-I "my headers" -D ONE=1'
    [[ ${lines[1]} == "arg0 int[0]: 42" ]]
}

@test "an unknown build option is CL_INVALID_BUILD_OPTIONS" {
    run -1 store_with '-DVALUE=1 -cl-nonsense'
    [[ $output == *-cl-nonsense*"OpenCL error -43"* ]]
}

@test "a compiler that dies fails the build" {
    run -1 store_with_compiler '' <<<'kill -TERM $$'
    [[ $output == *"ended by signal 15"*"OpenCL error -11"* ]]
}

@test "bitcode from the compiler is not passed to the runtime, which would give it to IGC" {
    run -1 store_with_compiler '' <<<"printf 'BC\300\336'"
    [[ $output == *"gave no device binary"* ]]
}

@test "a device that we do not know fails the build" {
    run -1 on_pocl genpipe run -- "$BUILD/tests/launch" --options -DVALUE=1 store.cl 'store int[1]'
    [[ $output == *"genpipe cannot compile for the device"* ]]
}

@test "IGC's binaries, which hold SPIR-V, are refused" {
    for format in zebin patchtokens; do
        ocloc compile -q -device "$(ocloc_device)" --format $format -options -DVALUE=1 \
            -file store.cl -output igc -output_no_suffix
        run -0 with_igc "$BUILD/tests/launch" igc 'store int[1] ==1'
        run -1 with_ours "$BUILD/tests/launch" igc 'store int[1]'
        [[ $output == *"clCreateProgramWithBinary takes only a zebin"* ]]
    done
}

@test "the other ways to IGC are refused by name" {
    run -0 calls refusals
    [[ $output == *"clCreateProgramWithBuiltInKernels is not supported"* ]]
}

@test "the device promises only what we compile" {
    for device in "${DEVICES[@]}"; do
        GENPIPE_DEVICE=$device calls device
    done
}

@test "a program that is not built has no kernels" { calls unbuilt; }
@test "a built program answers its queries" { calls program; }
@test "a kernel describes its attributes and arguments" { calls kernel; }
@test "a program can be built again once its kernels are gone" { calls rebuild; }
@test "a build's callback sees the outcome" { calls callback; }
@test "a kernel keeps its program alive, and no longer than that" { calls lifetime; }
@test "a program's binary can be saved and loaded again" { calls binary; }
@test "threads build side by side" { calls threads; }
@test "builds work with SIGCHLD ignored and the standard streams closed" { calls daemon; }

@test "objects and libraries are linked into an executable" { linking objects; }
@test "embedded headers are found first, and by each other" {
    echo '#error the embedded one comes first' >value.h
    echo '#define ON_DISK 1000' >disk.h
    linking headers
}
@test "link options reach objects, and the libraries that allow it" { linking options; }
@test "a link's log names undefined and duplicate symbols with their lines" { linking symbols; }
@test "compiling and linking refuse bad arguments" { linking misuse; }

@test "objects and libraries can be saved, and loaded by another process for the same device" {
    linking save
    linking load
    llvm-dis-22 object -o - | grep -q 'define.*spir_kernel'
    [[ ${GPU:-} != real ]] || return 0
    GENPIPE_DEVICE=kbl run -1 linking load
    [[ $output == *"that genpipe made for the device"* ]]
}

@test "a program of SPIR-V is built, compiled and linked" {
    echo 'int far(int); kernel void store(global int *out) { *out = far(2); }' >caller.cl
    for name in store caller; do
        ocloc compile -q -device "$(ocloc_device)" -spv_only -file $name.cl -output $name \
            -output_no_suffix -options '-DVALUE=6 -cl-kernel-arg-info'
    done
    linking il
}

@test "specialization constants take their values at each build" {
    spirv-as --target-env spv1.2 "$ROOT/tests/layer/constants.spvasm" -o constants.spv
    linking constants
}

@test "kernels follow pointers into shared virtual memory" {
    for device in "${DEVICES[@]}"; do
        for case in arguments stored by-value; do
            GENPIPE_DEVICE=$device with_ours "$BUILD/tests/layer/svm" $case
        done
    done
}

@test "the last work-groups may be smaller, from OpenCL C 2.0 on" {
    local file=$ROOT/tests/layer/uneven.cl
    for device in "${DEVICES[@]}"; do
        GENPIPE_DEVICE=$device agrees_with_igc "$file"
    done
    run -1 with_ours "$BUILD/tests/launch" --options -cl-uniform-work-group-size "$file"
    [[ $output == *"OpenCL error -54"* ]]
    run -1 with_ours "$BUILD/tests/launch" --options -DVALUE=1 store.cl 'store global=3 local=2 int[1]'
    [[ $output == *"OpenCL error -54"* ]]
}

@test "the example runs its compiled kernel" {
    genpipe cc "$ROOT/examples/saxpy.cl" -o saxpy.zebin
    run -0 on_gpu "$BUILD/examples/saxpy" saxpy.zebin
    [[ ${lines[1]} == "all 256 results are right" ]]
}
