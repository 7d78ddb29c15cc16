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

@test "a load that is marked invariant stays in private or local memory" {
    llvm-as-22 -o k.bc <<'END'
target triple = "spir64"
@shared = internal addrspace(3) global [8 x i32] undef
define spir_kernel void @k(ptr addrspace(1) %x, i32 %index, i32 %mask) {
  %array = alloca [400 x i32]
  %next = add i32 %index, 1
  %written = getelementptr i32, ptr %array, i32 %next
  store volatile i32 5, ptr %written
  %written.local = getelementptr i32, ptr addrspace(3) @shared, i32 %next
  store volatile i32 5, ptr addrspace(3) %written.local
  %p = getelementptr i32, ptr %array, i32 %index
  %q = getelementptr i32, ptr addrspace(3) @shared, i32 %index
  %a = load i32, ptr %p, !invariant.load !{}
  %b = load i32, ptr addrspace(3) %q, !invariant.load !{}
  %sum = add i32 %a, %b
  %any = freeze i32 %sum
  %all = or i32 %any, %mask
  store i32 %all, ptr addrspace(1) %x
  ret void
}
END
    echo '// launch: k int[1] ==-1 int:2 int:-1' >k.script
    genpipe cc k.bc -o k.zebin
    on_gpu "$BUILD/tests/launch" --script k.script k.zebin
}

@test "--print shows a branch that asks about all lanes at once" {
    load explicit/module
    cat >k.ll <<'END'
kernel @k(buffer_t %x) {
  %v = call v8i32 @genx.oword.ld(i32 0, i32 %x, i32 0)
  %negative = icmp slt v8i32 %v, zeroinitializer
  %any = call i1 @genx.any(v8i1 %negative)
  br i1 %any, label %end, label %store
store:
  call void @genx.oword.st(i32 %x, i32 1, v8i32 %v)
  br label %end
end:
  ret void
}
END
    make_module k.ll k
    through prep lower match 'opt -S' <k.bc >any.ll
    sed 's/icmp ne/icmp eq/' any.ll >none.ll
    for name in any none; do
        llvm-as-22 <"$name.ll" | through 'emit --print' >k.zebin 2>"$name.printed"
    done
    grep '(any f.) branch.any' any.printed
    grep '(~any f.) branch.none' none.printed
}

@test "a work-group that must be one thread has no barrier to wait at" {
    cat >k.cl <<'END'
#define REVERSE(n) \
    __attribute__((reqd_work_group_size(n, 1, 1))) kernel void of##n(global int *x) { \
        local int shared[n]; \
        shared[get_local_id(0)] = x[get_global_id(0)]; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        x[get_global_id(0)] = shared[n - 1 - get_local_id(0)]; }
// launch: of32 global=64 local=32 int[64]:random
REVERSE(32)
// launch: of33 global=66 local=33 int[66]:random
REVERSE(33)
END
    on_pocl "$BUILD/tests/launch" k.cl >expected
    for width in 32:1 16:2; do
        genpipe cc --emit-llvm k.cl -o - | genpipe emit --simd=${width%:*} >k.zebin
        on_gpu "$BUILD/tests/launch" --script k.cl k.zebin >actual
        same_output expected actual
        [ "$(grep -a -c 'barrier_count: 1' k.zebin)" = ${width#*:} ]
    done
}
