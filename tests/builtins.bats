# The builtin library: that it is complete, and a slice of `make accuracy`.

bats_require_minimum_version 1.5.0
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# simulate DEVICE: switches to it, unless the GPU is a real one.
simulate() {
    [[ ${GPU:-} == real ]] || export GENPIPE_DEVICE=$1
}

sweep() {
    with_ours "$BUILD/tests/accuracy/sweep" "$@"
}

@test "the library defines every builtin that clang declares" {
    # Those with generic pointers, atomics, sub-groups and images have their own tests.
    local extensions=-all,+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_int64,+__opencl_c_images
    extensions+=,+__opencl_c_work_group_collective_functions
    for standard in CL1.2 CL3.0; do
        clang-22 -target spir64 -x cl -cl-std=$standard -cl-no-stdinc -include opencl-c.h \
            -Xclang -cl-ext=$extensions -fsyntax-only -Xclang -ast-dump=json /dev/null
    done | grep -o '"_Z[^"]*"' | tr -d '"' | grep -v -E '^_Z[0-9]+(atomic_|(read|write|get)_image|work_group_barrier)' |
        sort -u >declared
    [ "$(wc -l <declared)" -gt 11000 ]
    llvm-nm-22 --defined-only -j "$BUILD/obj/builtins.bc" | sort -u | comm -23 declared - | diff /dev/null -
}

@test "float math is within its bounds" {
    sweep --lengths 1,3 float
}

@test "double math is within its bounds" {
    simulate skl
    has_doubles || skip 'needs doubles'
    sweep --lengths 1 double
}

@test "half math is within its bounds" {
    sweep --lengths 1 half
}

@test "tests, choices and accesses on half give what IGC's code gives" {
    agrees_with_igc "$ROOT/tests/kernels/halves.cl"
}

@test "relaxed math is within its bounds" {
    sweep --lengths 1 --options -cl-fast-relaxed-math float / sin cos sincos tan sinpi exp exp10 log log10 pow pown rootn
}

@test "flushed denormals give results that OpenCL allows" {
    sweep --lengths 1 --options -cl-denorms-are-zero float / log pow cbrt frexp nextafter remquo sign
}

@test "division and square root are correctly rounded on request" {
    sweep --lengths 1,2 --count 20000 --options -cl-fp32-correctly-rounded-divide-sqrt float / sqrt
}

@test "the sweep notices a function that is out of bounds" {
    run -1 sweep --lengths 1 --options -Dsin=native_sin float sin
    [[ $output == FAIL* ]]
}

@test "conversions are exact in every mode" {
    with_ours "$BUILD/tests/accuracy/conversions" 1 half float
}

# collectives RUNNER TYPE LEAST MOST
collectives() {
    echo "$*"
    "$1" "$BUILD/tests/launch" --options "-DT=$2 -DLEAST=$3 -DMOST=$4" "$ROOT/tests/kernels/work_groups.cl"
}

@test "work-group functions" {
    for device in "${DEVICES[@]}"; do
        simulate "$device"
        collectives with_ours int INT_MIN INT_MAX
        collectives with_ours ulong 0 ULONG_MAX
        collectives with_ours float -INFINITY INFINITY
        if has_doubles; then collectives with_ours double -INFINITY INFINITY; fi
    done
    collectives with_ours half -INFINITY INFINITY
    collectives with_ours uint 0 UINT_MAX
    collectives with_ours long LONG_MIN LONG_MAX
}

@test "Intel's compiler passes the test of work-group functions too" {
    collectives with_igc int INT_MIN INT_MAX
}
