# What holds for all rewrites. Each has a test of its own, in the file named after its stage,
# or for explicit SIMD in explicit.bats.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export GENPIPE_DEVICE=dg2 # which has them all
}

# ids_of STAGE [MARK]: from its --help; with a MARK of *, the optional ones.
ids_of() {
    genpipe "$1" --help | awk -v mark="${2:-}" '(mark ? $1 == mark : $1 ~ /^[*-]$/) { print $2 }'
}

@test "each id that a stage can report has a test, and a row on the stage's page" {
    [[ $(ids_of match) == *mad-int* ]]
    for stage in "${STAGES[@]}"; do
        tests=("$ROOT/tests/$stage.bats") pages=("$ROOT/docs/stages/$stage.md")
        [[ $stage != lower ]] || tests+=("$ROOT/tests/explicit.bats") pages+=("$ROOT/docs/explicit.md")
        for id in $(ids_of "$stage"); do
            echo "$stage: $id"
            grep -q -E "^@test \"([a-z0-9-]+, )*$id(, [a-z0-9-]+)*: " "${tests[@]}"
            grep -q "^|.*\`$id\`" "${pages[@]}"
        done
    done
}

@test "the result is right with every optional rewrite, and with none" {
    front_end rewrites.cl >k.bc
    genpipe cc k.bc -o all.zebin
    binary_agrees rewrites.cl all.zebin
    ids=$(for stage in "${STAGES[@]}"; do ids_of "$stage" '*'; done | paste -s -d ,)
    genpipe cc --disable="$ids" k.bc -o k.zebin
    binary_agrees rewrites.cl k.zebin
    for id in load divide-constant mad bfn; do
        [ "$(figure "$id" rewritten <all.zebin)" -gt 0 ]
        run ! figure "$id" rewritten <k.zebin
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
