# Compiled kernels run on the GPU, and are compared with PoCL or with stated results.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# agrees FILE [BUILD_OPTION...]
agrees() {
    front_end "$@" -w | through "${STAGES[@]}" >k.zebin
    binary_agrees "$1" k.zebin
}

@test "work-item functions, barriers and local memory" {
    agrees work_items.cl
}

@test "integer operations" {
    agrees integers.cl
}

@test "integer operations on uniform values" {
    agrees integers.cl -DUNIFORM
}

@test "vectors" {
    agrees vectors.cl
}

@test "uniform vectors" {
    agrees vectors.cl -DUNIFORM
}

@test "exact float operations and conversions" {
    agrees floats.cl
}

@test "exact float operations and conversions on uniform values" {
    agrees floats.cl -DUNIFORM
}

@test "library functions" {
    agrees library.cl
}

@test "library functions on uniform values" {
    agrees library.cl -DUNIFORM
}

@test "divergent control flow" {
    agrees flow.cl
}

@test "uniform control flow" {
    agrees flow.cl -DUNIFORM
}

@test "address spaces, arrays and arguments" {
    agrees memory.cl
}

@test "address spaces, arrays and arguments at uniform addresses" {
    agrees memory.cl -DUNIFORM
}

@test "atomics" {
    agrees atomics.cl
}

@test "cases with stated results" {
    with_ours "$BUILD/tests/launch" "$KERNELS/stated.cl"
}

@test "printf" {
    with_ours "$BUILD/tests/launch" "$KERNELS/printf.cl" >printed
    diff "$KERNELS/printf.txt" printed
}
