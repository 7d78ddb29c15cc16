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
    # Its 144 values spill, unless the device has more than 128 registers to give.
    (($(figure spill_bytes across_a_loop <k.zebin) || $(figure registers across_a_loop <k.zebin) > 144))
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

@test "sums of a few values and constants move into their loop, where that gains SIMD16" {
    {
        echo '// launch: k global=32 local=32 uint[128]:random int:3'
        echo 'kernel void k(global uint4 *x, int n) { uint4 w = x[get_global_id(0)]; uint a = 1;'
        for i in $(seq 80); do echo "uint k$i = w.s$((i % 4)) + $((i * 7919))u;"; done
        echo 'for (int i = 0; i < n; i++) {'
        for i in $(seq 80); do echo "a = rotate(a ^ k$i, 3u) + i;"; done
        echo '} x[get_global_id(0)] = a; }'
    } >k.cl
    agrees_with_pocl k.cl
    genpipe cc k.cl -o k.zebin
    [ "$(figure simd k <k.zebin)" -ge 16 ]
}

@test "hiding the latency of uniform loads does not make a kernel spill" {
    {
        echo '// launch: k global=32 local=32 uint[4096]:random uint[4096]:random int:2'
        echo 'kernel void k(global uint *x, global const uint *restrict t, int n) {'
        echo 'x += get_global_id(0);'
        for i in $(seq 86); do echo "uint v$i = x[32 * $i];"; done
        echo 'for (int i = 0; i < n; i++) {'
        for i in $(seq 86); do echo "v$i = v$i * t[i + $((i * 37))] + v$((i % 86 + 1));"; done
        echo '}'
        for i in $(seq 86); do echo "x[32 * $i] = v$i;"; done
        echo '}'
    } >k.cl
    agrees_with_pocl k.cl
    genpipe cc k.cl -o k.zebin
    [ "$(figure spill_bytes k <k.zebin)" = 0 ]
}
