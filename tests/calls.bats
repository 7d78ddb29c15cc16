# Functions that stay functions.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

calls_agree() {
    front_end calls.cl | through s2s match >stream
    for options in --simd=32 '--simd=16 --vectors=10' --simd=8; do
        echo "$GENPIPE_DEVICE $options"
        through "emit $options" <stream >k.zebin
        binary_agrees calls.cl k.zebin
    done
    genpipe emit --simd=8 -S <stream >k.s
    check_binary k.zebin k.s
    [ "$(grep -c -E '^ +ret ' k.s)" -eq 8 ]
}

@test "a function that says noinline is called, at every width" {
    for device in "${DEVICES[@]}"; do
        GENPIPE_DEVICE=$device calls_agree
    done
    [ "$(kernels_of k.zebin | xargs)" = 'crowded divergent memory scalars' ]
    genpipe report k.zebin | grep -A 1 -x -e '- name: steps' | grep -q 'subroutine: true'
}

@test "opt can stand between the stages of a kernel with calls" {
    front_end calls.cl | through prep 'opt -O2' s2s lower 'opt -O2' match emit >k.zebin
    binary_agrees calls.cl k.zebin
}

@test "a function with a barrier or a shuffle is inlined all the same, and one that prints is not" {
    cat >k.cl <<'END'
// launch: k global=8 local=8 int[8]:ramp ==ramp(7,-1)
__attribute__((noinline)) int mirrored(int x) { barrier(0); return intel_sub_group_shuffle(x, 7 - x); }
__attribute__((noinline)) void say(constant char *format, int x) { printf(format, x); }
kernel void k(global int *x)
{
    if (!(x[get_global_id(0)] = mirrored(x[get_global_id(0)])))
        say("last %d\n", get_global_id(0));
}
END
    genpipe cc -w k.cl -o k.zebin
    [ "$(genpipe report k.zebin | sed -n 's/^- name: //p' | sort -u | xargs)" = 'k say' ]
    on_gpu "$BUILD/tests/launch" --script k.cl k.zebin | grep -q -x 'last 7'
}

@test "a call tree that would inline to billions of instructions compiles, and runs" {
    {
        echo 'uint f0(uint x, uint n) { return x * 3 + n; }'
        for ((i = 1; i <= 30; i++)); do
            echo "uint f$i(uint x, uint n) { return x & 1 ? f$((i - 1))(x >> 1, n + $i) : f$((i - 1))(x * 5 + 1, n ^ x); }"
        done
        echo '// launch: tree global=32 uint[32]:random'
        echo 'kernel void tree(global uint *x) { x[get_global_id(0)] = f30(x[get_global_id(0)], 0); }'
    } >tree.cl
    # PoCL would inline it all, so it gets the same steps as a loop.
    cat >loop.cl <<'END'
kernel void tree(global uint *all)
{
    uint x = all[get_global_id(0)], n = 0;
    for (uint i = 30; i; i--) {
        n = x & 1 ? n + i : n ^ x;
        x = x & 1 ? x >> 1 : x * 5 + 1;
    }
    all[get_global_id(0)] = x * 3 + n;
}
END
    on_pocl "$BUILD/tests/launch" --script tree.cl loop.cl >expected
    with_ours "$BUILD/tests/launch" tree.cl >actual
    same_output expected actual
}
