# The benchmark's workloads give the right results, and its report the right verdicts.

bats_require_minimum_version 1.5.0
load helpers

# report FIGURE...
report() {
    printf '%s\n' "$@" >"$BATS_TEST_TMPDIR/figures"
    awk -v folder="$BATS_TEST_TMPDIR" -v is_whole=1 -f "$ROOT/scripts/benchmark/report.awk" \
        -f "$ROOT/scripts/benchmark/chart.awk" "$ROOT"/scripts/benchmark/{measures,goals}.tsv \
        "$BATS_TEST_TMPDIR/figures"
}

has_goal() {
    grep -x -F -e "- {measure: $1}" "$BATS_TEST_TMPDIR/bench.yaml"
}

@test "the workloads agree with PoCL" {
    for file in "$ROOT"/tests/workloads/*.cl; do
        agrees_with_pocl "$file"
    done
}

@test "IGC's sorts, which use smov on skl, agree with PoCL" {
    cd "$BATS_TEST_TMPDIR"
    on_pocl "$BUILD/tests/launch" "$ROOT/tests/workloads/sorting.cl" >expected
    GENPIPE_DEVICE=skl with_igc "$BUILD/tests/launch" "$ROOT/tests/workloads/sorting.cl" >actual
    same_output expected actual
}

@test "the report takes geometric means, and more speed-up is better" {
    run -0 report 'bitcode tgllp a 1 3' 'bitcode skl b 2 54'
    has_goal 'bitcode, statistic: mean, value: 9, required: 6, required_holds: true, aim: 10, aim_holds: false'
    has_goal 'bitcode, statistic: worst, value: 3, required: 2, required_holds: true, aim: 4, aim_holds: false'
    [ "$(grep -c '<circle' "$BATS_TEST_TMPDIR/bench.svg")" = 2 ]
    run -1 report 'bitcode tgllp a 1 5'
}

@test "the report judges each device's cycles and spills, and fewer are better" {
    run -1 report 'cycles skl a 10 100' 'cycles skl b 160 100' 'cycles dg2 a 80 100'
    has_goal 'cycles, device: "skl", statistic: worst, value: 1.6, required: 1.4, required_holds: false, aim: 1.1, aim_holds: false'
    has_goal 'cycles, device: "dg2", statistic: mean, value: 0.8, required: 1, required_holds: true, aim: 0.85, aim_holds: true'
    run -0 report 'spills skl a 1 0' 'spills skl b 0 1'
    has_goal 'spills, device: "skl", statistic: only_ours, value: 1, aim: 0, aim_holds: false'
    run -1 report 'spills skl a 1 0' 'spills skl b 1 1'
}
