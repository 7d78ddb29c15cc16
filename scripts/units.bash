# Shared by scripts/corpus and the benchmarks: the units of tests/corpus.tsv, and the files of
# tests/workloads, each of which is a unit named own-FILE.

# shellcheck source=tests/helpers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../tests/helpers.bash"
TABLE=$ROOT/tests/corpus.tsv

die() {
    echo "${0##*/}: error: $1" >&2
    exit "${2:-1}"
}

has_images() {
    genpipe cc --emit-llvm - -o /dev/null <<<'constant int yes = __IMAGE_SUPPORT__;' 2>/dev/null
}

workloads() {
    basename -s .cl "$ROOT"/tests/workloads/*.cl | sed 's/^/own-/'
}

# Takes the script's arguments after its options, BUILD_DIR [UNIT...]. Sets `units` to those of the
# corpus that GENPIPE_DEVICE can run, and `own_units` to the workloads.
choose_units() {
    # shellcheck disable=SC2154 # set by the script
    [[ $# -gt 0 && $1 != -* ]] || die "usage: $0 $usage" 2
    BUILD=$(cd "$1" && pwd)
    PATH=$BUILD/bin:$PATH
    shift

    local name known lacks='^$'
    known=$(awk -F '\t' 'NR > 1 { printf " %s", $1 }' "$TABLE")" $(workloads | xargs)"
    for name; do
        [[ "$known " == *" $name "* ]] || die "no unit '$name'; there are:$known" 2
    done
    has_doubles || lacks+='|fp64'
    has_images || lacks+='|images'
    # shellcheck disable=SC2034 # for the caller
    mapfile -t units < <(awk -F '\t' -v lacks="$lacks" -v wanted=" ${*:-$known} " \
        '$5 !~ lacks && index(wanted, " " $1 " ") { print $1 }' "$TABLE")
    # shellcheck disable=SC2034 # for the caller
    mapfile -t own_units < <(workloads | awk -v wanted=" ${*:-$known} " 'index(wanted, " " $1 " ")')
}

# open_unit NAME: unpacks the unit, and sets `source`, `options` (its words), `option_text` and
# `script`, where its launches are if it has any.
open_unit() {
    if [[ $1 == own-* ]]; then
        source=$ROOT/tests/workloads/${1#own-}.cl options=() option_text=
        script=$source
        return
    fi
    script=$ROOT/tests/corpus/$1.launch
    local package file words root
    IFS=$'\t' read -r _ package file _ _ words < <(awk -F '\t' -v name="$1" '$1 == name' "$TABLE")
    root=$("$ROOT/scripts/unpack" "$BUILD" "$package")
    source=$root/$file
    read -ra options <<<"$words"
    options=("${options[@]//@ROOT@/"$root"}")
    local word
    option_text=
    for word in "${options[@]}"; do
        [[ $word != *" "* ]] || word=\"$word\"
        option_text+=" $word"
    done
}

# ocloc_command OUTPUT FILE [ARGUMENT...]: sets `ocloc` to the command that compiles FILE with the
# open unit's options. From source, it also writes OUTPUT.spv. It caches only if asked to.
ocloc_command() {
    ocloc=(ocloc compile -device "$(ocloc_device)" --format zebin -options "$option_text"
        -out_dir "${1%/*}" -output "${1##*/}" -output_no_suffix -file "${@:2}")
}

# compile_with_igc [RUNNER...]: leaves igc.zebin, igc.spv and ocloc's messages, igc.log, in the folder
# `work`. Without a runner, it does nothing if they are there.
# shellcheck disable=SC2154 # set by the script
compile_with_igc() {
    local recipe
    recipe=$(cksum <"$source")$option_text
    [[ $recipe == "$(cat "$work/igc.recipe" 2>/dev/null)" ]] || rm -f "$work"/igc.*
    [[ $# -gt 0 || ! -e $work/igc.recipe ]] || return 0
    ocloc_command "$work/igc" "$source"
    "$@" "${ocloc[@]}" >"$work/igc.log" || die "ocloc failed: $(tail "$work/igc.log")"
    mv "$work/igc" "$work/igc.zebin"
    echo "$recipe" >"$work/igc.recipe"
}

# launch_with NAME: runs the open unit's launches with NAME.zebin, into NAME.out and NAME.stats.
launch_with() {
    : >"$work/$1.stats"
    STATS=$work/$1.stats on_gpu "$BUILD/tests/launch" --script "$script" "$work/$1.zebin" >"$work/$1.out" ||
        die "the launches failed with the code of $1"
}
