# Shared by scripts/corpus and scripts/bench: the units of tests/corpus.tsv.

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

# Takes the script's arguments after its options, BUILD_DIR [UNIT...]. Sets `units` to those of them
# that GENPIPE_DEVICE can run.
choose_units() {
    # shellcheck disable=SC2154 # set by the script
    [[ $# -gt 0 && $1 != -* ]] || die "usage: $0 $usage" 2
    BUILD=$(cd "$1" && pwd)
    PATH=$BUILD/bin:$PATH
    shift

    local name known lacks='^$'
    known=$(awk -F '\t' 'NR > 1 { printf " %s", $1 }' "$TABLE")
    for name; do
        [[ "$known " == *" $name "* ]] || die "no unit '$name'; there are:$known" 2
    done
    has_doubles || lacks+='|fp64'
    has_images || lacks+='|images'
    # shellcheck disable=SC2034 # for the caller
    mapfile -t units < <(awk -F '\t' -v lacks="$lacks" -v wanted=" ${*:-$known} " \
        '$5 !~ lacks && index(wanted, " " $1 " ") { print $1 }' "$TABLE")
}

# open_unit NAME: unpacks the unit, and sets `source`, `options` (its words) and `option_text`.
open_unit() {
    local package file words root
    IFS=$'\t' read -r _ package file _ _ words < <(awk -F '\t' -v name="$1" '$1 == name' "$TABLE")
    root=$("$ROOT/scripts/unpack" "$BUILD" "$package")
    # shellcheck disable=SC2034 # for the caller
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
    # shellcheck disable=SC2034 # for the caller
    ocloc=(ocloc compile -q -device "$(ocloc_device)" --format zebin -options "$option_text"
        -out_dir "${1%/*}" -output "${1##*/}" -output_no_suffix -file "${@:2}")
}
