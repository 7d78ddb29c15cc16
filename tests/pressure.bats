# Every SIMD width, and spilling.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# compile FILE EMIT_OPTIONS [BUILD_OPTION...]: makes k.zebin, from k.bc.
compile() {
    echo "$*"
    front_end "$1" -w "${@:3}" | through s2s match >k.bc
    through "emit $2" <k.bc >k.zebin
}

# agrees FILE EMIT_OPTIONS [BUILD_OPTION...]
agrees() {
    compile "$@"
    binary_agrees "$1" k.zebin
}

# intel_accepts EMIT_OPTIONS: checks what compile has made.
intel_accepts() {
    through "emit -S $1" <k.bc >k.s
    check_binary k.zebin k.s
}

at_width() {
    for file in integers.cl floats.cl work_items.cl atomics.cl flow.cl; do
        agrees "$file" "--simd=$1"
    done
    [ "$(figure simd loops <k.zebin)" -eq "$1" ]
    intel_accepts "--simd=$1"
}

@test "8 lanes" {
    at_width 8
}

@test "16 lanes" {
    at_width 16
}

@test "32 lanes" {
    at_width 32
}

@test "a light kernel is wide, and a heavy one narrow" {
    compile work_items.cl ''
    [ "$(figure simd reduce <k.zebin)" -eq 32 ]
    [ "$(figure spill_bytes reduce <k.zebin)" -eq 0 ]
    agrees pressure.cl ''
    [ "$(figure simd across_a_loop <k.zebin)" -eq 8 ]
    # It overflows the usual registers, into memory or into a second set.
    (($(figure spill_bytes across_a_loop <k.zebin) > 0 || $(figure registers across_a_loop <k.zebin) > 128))
    intel_accepts ''
}

@test "more uniform values than scalar registers" {
    agrees pressure.cl '' -DUNIFORM
    intel_accepts ''
}

@test "spills of wide registers, beside a private array" {
    for width in 16 32; do
        agrees pressure.cl "--simd=$width --vectors=10"
        [ "$(figure spill_bytes beside_an_array <k.zebin)" -gt 0 ]
        [ "$(figure private_bytes beside_an_array <k.zebin)" -ge 128 ]
    done
    intel_accepts '--simd=32 --vectors=10'
}

@test "spills around barriers, atomics and wide accesses" {
    for case in floats.cl:to_integer atomics.cl:longs vectors.cl:wide memory.cl:unaligned; do
        agrees "${case%:*}" '--simd=8 --vectors=10'
        [ "$(figure spill_bytes "${case#*:}" <k.zebin)" -gt 0 ]
    done
}

@test "Intel's tools accept every kind of instruction, varying and uniform" {
    for file in integers.cl floats.cl memory.cl private.cl atomics.cl work_items.cl; do
        compile "$file" ''
        intel_accepts ''
    done
    for file in integers.cl library.cl memory.cl; do
        compile "$file" '' -DUNIFORM
        intel_accepts ''
    done
}
