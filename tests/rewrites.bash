# Shared by the tests of single rewrites (`load rewrites`, after `load stages`). Those of a stage are
# in tests/STAGE.bats, and a title that starts with "ID, ID: " claims those ids: the test fails
# unless `counted` has found each. rewrites.bats checks that every id is claimed.

STAGE=$(basename "$BATS_TEST_FILENAME" .bats)

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    touch counted.ids
}

teardown() {
    local id
    [[ -n $BATS_TEST_COMPLETED && $BATS_TEST_DESCRIPTION =~ ^([a-z0-9-]+(, [a-z0-9-]+)*):\  ]] || return 0
    for id in ${BASH_REMATCH[1]//,/}; do
        grep -q -x -e "$id" "$BATS_TEST_TMPDIR/counted.ids" || { echo "$id was never counted" && return 1; }
    done
}

# count_of ID KERNEL [FILE]: in this stage's report, of k.zebin by default. 0 if it is not there.
count_of() {
    genpipe report "${3:-k.zebin}" | awk -v tool="$STAGE" -v id="$1:" -v kernel="$2" '
        $1 == "tool:" { is_ours = $2 == tool }
        $1 == "-" && $2 == "name:" { seen += wanted = is_ours && $3 == kernel }
        $1 == "missed:" { wanted = 0 }
        wanted { gsub(/[{},]/, " "); for (i = 1; i < NF; i++) if ($i == id) count = $(i + 1) }
        END { if (!seen) exit 1; print count + 0 }'
}

# counted ID KERNEL [FILE]
counted() {
    [ "$(count_of "$@")" -gt 0 ] || { echo "no $1 in $2" && return 1; }
    echo "$1" >>"$BATS_TEST_TMPDIR/counted.ids"
}

# left_alone ID KERNEL [FILE]
left_alone() {
    [ "$(count_of "$@")" -eq 0 ] || { echo "$1 in $2" && return 1; }
}
