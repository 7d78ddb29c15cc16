# Optional rewrites: each is counted, can be turned off, and changes no result.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export GENPIPE_DEVICE=dg2 # which has them all
}

optional_ids() {
    for stage in "${STAGES[@]}"; do
        genpipe "$stage" --help | awk '$1 == "*" { print $2 }'
    done
}

@test "each optional rewrite applies, unless it is disabled, and the result is right either way" {
    front_end rewrites.cl >k.bc
    genpipe cc k.bc -o all.zebin
    binary_agrees rewrites.cl all.zebin
    [[ $(optional_ids) == *mad-int* ]]
    for id in $(optional_ids); do
        echo "$id"
        [ "$(figure "$id" rewritten <all.zebin)" -gt 0 ]
        genpipe cc --disable="$id" k.bc -o k.zebin
        run ! figure "$id" rewritten <k.zebin
        binary_agrees rewrites.cl k.zebin
    done
}

@test "a stage hands --disable to those that it starts" {
    front_end rewrites.cl | genpipe match --disable=divide-constant,bfn >stream
    [ "$(figure add3 rewritten <stream)" -gt 0 ]
    run ! figure bfn rewritten <stream
    run ! figure divide-constant rewritten <stream
}

@test "a rewrite that is unknown or not optional cannot be disabled" {
    for list in nonsense mul64 'mad,' 'mad mad-int'; do
        run -2 genpipe match --disable="$list" </dev/null
        [[ $output == *"is not an optional rewrite"* ]]
        run -2 genpipe cc --disable="$list" "$KERNELS/rewrites.cl" -o k.zebin
    done
}

@test "only the options that allow a mad contract across statements, and the pragma overrides them" {
    cat >on.cl <<'END'
kernel void k(global float *x) { float product = x[0] * x[1]; x[3] = product + x[2]; }
END
    { echo '#pragma OPENCL FP_CONTRACT OFF' && cat on.cl; } >off.cl
    # (1 + 2^-12)^2 - 1 is 2^-11 + 2^-24, and rounding the product loses the second term.
    computes() {
        with_ours "$BUILD/tests/launch" --options "$2" "$1" \
            "k float[]:0x1.001p0,0x1.001p0,-1,0 ==0x1.001p0,0x1.001p0,-1,$3"
    }
    computes on.cl -w 0x1p-11
    for option in -cl-mad-enable -cl-unsafe-math-optimizations -cl-fast-relaxed-math; do
        computes on.cl "$option" 0x1.0008p-11
        computes off.cl "$option" 0x1p-11
    done
}
