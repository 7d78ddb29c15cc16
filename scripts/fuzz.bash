# Shared by scripts/fuzz and scripts/fuzz-shrink, which set BUILD. A function works in the current
# folder, on cases of one program.

# shellcheck source=tests/helpers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../tests/helpers.bash"

export GENPIPE_CHECK=1
FUZZ=$BUILD/tests/fuzz
SEEDS_PER_PROGRAM=100
BUILD_OPTIONS=(-w -cl-fp32-correctly-rounded-divide-sqrt)
LIMIT=(timeout --foreground "${FUZZ_SECONDS:-120}")

# choose_for CASE: sets the device, the judge, and each variant's file and emit options.
choose_for() {
    local program=$((${1%%-*} / SEEDS_PER_PROGRAM)) widths=(8 16 32 8 16)
    local turn=$((program / 3 % 3)) partial=(lowered bare-matched lowered optimised)
    read -r GENPIPE_DEVICE judge < <("$FUZZ" target "$1")
    export GENPIPE_DEVICE
    # shellcheck disable=SC2034 # for the scripts
    variants=("matched"
        "matched --simd=${widths[turn]} --vectors=10"
        "bare --simd=${widths[turn + 1]}"
        "${partial[program % 4]} --simd=${widths[turn + 2]} --vectors=16")
}

# write_source CASE...
write_source() {
    rm -f ./*.bc
    { cat "$ROOT/tests/fuzz/prelude.cl" && "$FUZZ" source "$@"; } >cases.cl
}

stage() {
    "${LIMIT[@]}" genpipe "$@"
}

# make_ir NAME: NAME.bc, and those that it comes from. A stage starts the ones that it needs.
make_ir() {
    [[ ! -e $1.bc ]] || return 0
    case $1 in
    source) stage cc --emit-llvm "${BUILD_OPTIONS[@]}" cases.cl -o - ;;
    prepared) make_ir source && stage prep <source.bc ;;
    lowered) make_ir prepared && stage s2s <prepared.bc | stage lower ;;
    matched) make_ir lowered && stage match <lowered.bc ;;
    bare) make_ir prepared && stage lower <prepared.bc ;;
    bare-matched) make_ir bare && stage match <bare.bc ;;
    optimised) make_ir source && "${LIMIT[@]}" opt-22 -O2 <source.bc | stage s2s | stage match ;;
    esac >"$1.new" && mv "$1.new" "$1.bc"
}

# The runtime is told to submit all launches at once, and to allocate scratch space for few threads:
# the simulator has its own, and moving the runtime's would take most of the time.
in_one_batch() {
    genpipe sim --limit 2000000 -- "${LIMIT[@]}" env MakeEachEnqueueBlocking=0 CsrDispatchMode=4 \
        OverrideNumComputeUnitsForScratch=16 "$FUZZ" "$@"
}

# ours run|dump VARIANT...: the results of each variant in turn.
ours() {
    local variant words binaries=()
    for variant in "${@:2}"; do
        read -ra words <<<"$variant"
        binaries+=("${#binaries[@]}.zebin")
        make_ir "${words[0]}" && stage emit "${words[@]:1}" <"${words[0]}.bc" >"${binaries[-1]}" || return
    done
    in_one_batch "$1" cases.cl "${binaries[@]}"
}

# theirs run|dump
theirs() {
    if [[ $judge == igc ]]; then # for later devices, IGC drops some shuffles
        GENPIPE_DEVICE=skl FUZZ_OPTIONS=${BUILD_OPTIONS[*]} in_one_batch "$1" cases.cl cases.cl
    else
        FUZZ_OPTIONS="${BUILD_OPTIONS[*]} -cl-opt-disable -DONE_KERNEL" POCL_KERNEL_CACHE=0 \
            POCL_WORK_GROUP_SPECIALIZATION=0 POCL_WORK_GROUP_METHOD=cbs POCL_MAX_PTHREAD_COUNT=1 \
            on_pocl "${LIMIT[@]}" "$FUZZ" "$1" cases.cl cases.cl
    fi
}

# complaint LOG: its first error.
complaint() {
    grep -m 1 'error: ' "$1" || tail -1 "$1"
}

# answers CASE...: the judge's digests, or `none` for a case that it cannot run.
answers() {
    write_source "$@"
    if theirs run >answers.part 2>judge.log; then
        cat answers.part
    elif (($# == 1)); then
        echo "$1 none"
    else
        answers "${@:1:$# / 2}"
        answers "${@:$# / 2 + 1}"
    fi
}

# mismatches EXPECTED ACTUAL: each case that differs, with the number of the first variant that does.
# Where the judge has no answer, the variants must agree with each other.
mismatches() {
    awk 'NR == FNR { want[$1] = $2; next }
        want[$1] == "none" { want[$1] = $2 }
        { variant = runs[$1]++ }
        $2 "" != want[$1] "" && !told[$1]++ { print $1, variant }' "$1" "$2"
}
