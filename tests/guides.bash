# follow PAGE: does what a page of docs/ says, in the working folder. Its sh blocks run in one shell,
# and its diff blocks are applied. Prints the output.
follow() {
    awk '/^```diff/ { print "patch -p1 <<'\''PATCH'\''"; kind = "diff"; next }
         /^```sh/ { kind = "sh"; next }
         /^```/ { if (kind == "diff") print "PATCH"; kind = ""; next }
         kind' "$1" >"$BATS_TEST_TMPDIR/guide"
    [ -s "$BATS_TEST_TMPDIR/guide" ] && sh -e "$BATS_TEST_TMPDIR/guide" </dev/null
}

# shows PAGE OUTPUT: each line of the page's other blocks is in the output, whatever its values' numbers.
shows() {
    local line numbers='s/([%r])[0-9]+/\1/g'
    while read -r line; do
        sed -E "$numbers" "$2" | grep -q -F -e "$line" || { echo "not in the output: $line" && return 1; }
    done < <(awk '/^```/ { shown = /llvm|text/; next } shown' "$1" | sed -E "$numbers")
}
