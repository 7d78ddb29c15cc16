# Shared by the bats tests (`load helpers`) and the scripts; see docs/testing.md.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-build}
[[ $BUILD == /* ]] || BUILD=$ROOT/$BUILD
export BUILD PATH=$BUILD/bin:$PATH

# shellcheck source=tests/binaries.bash
source "$ROOT/tests/binaries.bash"

# on_gpu COMMAND...: on the simulator, or with GPU=real on the hardware. The simulator writes its
# counts to the file that STATS names, if any.
on_gpu() {
    if [[ ${GPU:-} == real ]]; then
        OCL_ICD_VENDORS=intel.icd "$@"
    else
        genpipe sim ${STATS:+--stats "$STATS"} -- "$@"
    fi
}

with_ours() {
    on_gpu genpipe run -- "$@"
}

with_igc() {
    on_gpu "$@"
}

on_pocl() {
    OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$BUILD/pocl-cache "$@"
}

# same_output EXPECTED ACTUAL: compares two outputs of `genpipe launch`, within each launch's tolerance.
same_output() {
    awk -f "$ROOT/tests/compare.awk" "$1" "$2"
}

# agrees_with RUNNER LAUNCH_ARGUMENT...: our code gives what `genpipe launch` gives under RUNNER.
agrees_with() {
    local runner=$1 outputs
    shift
    outputs=$(mktemp -d "${BATS_TEST_TMPDIR:-$BUILD}/outputs.XXXXXX") &&
        "$runner" "$BUILD/tests/launch" "$@" >"$outputs/expected" &&
        with_ours "$BUILD/tests/launch" "$@" >"$outputs/actual" &&
        same_output "$outputs/expected" "$outputs/actual" &&
        rm -r "$outputs"
}

agrees_with_pocl() {
    agrees_with on_pocl "$@"
}

agrees_with_igc() {
    agrees_with with_igc "$@"
}
