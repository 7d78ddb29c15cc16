# Shared by scripts/corpus and scripts/bench: the units of tests/corpus.tsv.

DEVICE=tgllp

die() {
    echo "${0##*/}: error: $1" >&2
    exit "${2:-1}"
}

# Takes the script's arguments, BUILD_DIR [UNIT...]. Loads the test helpers and sets `units`.
choose_units() {
    [[ $# -gt 0 && $1 != -* ]] || die "usage: $0 BUILD_DIR [UNIT...]" 2
    BUILD=$(cd "$1" && pwd)
    shift
    # shellcheck source=tests/helpers.bash
    source "$(dirname "${BASH_SOURCE[0]}")/../tests/helpers.bash"
    TABLE=$ROOT/tests/corpus.tsv

    mapfile -t units < <(awk -F '\t' -v device="$DEVICE" \
        'index("," $4 ",", "," device ",") && $5 !~ /images/ { print $1 }' "$TABLE")
    local name
    for name; do
        [[ " ${units[*]} " == *" $name "* ]] || die "no unit '$name'; there are: ${units[*]}" 2
    done
    [[ $# -eq 0 ]] || units=("$@")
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
    ocloc=(ocloc compile -q -device "$DEVICE" --format zebin -options "$option_text"
        -out_dir "${1%/*}" -output "${1##*/}" -output_no_suffix -file "${@:2}")
}
