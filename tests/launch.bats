# How genpipe launch reads a script, and what it says of a bad one.
# shellcheck disable=SC2016 # the script's own macros

bats_require_minimum_version 1.5.0
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo 'kernel void add(global int *x, int n) { x[get_global_id(0)] += n * STEP; }' >add.cl
    echo 'define: all global=4' >common
    cat >clean <<'END'
launch: add global=4 x=int[]:1,2,3,4 int:1
options: -DSTEP=2
# A comment.
include: common

// launch: add $all \
//     x int:5
END
}

launch() {
    on_pocl genpipe launch --script "$1" add.cl
}

@test "a script may have a BOM, tabs, blanks at its lines' ends, a NUL, and any line end" {
    sed '1s/^/\xef\xbb\xbf/' clean >bom
    tr ' ' '\t' <clean >tabbed
    sed 's/$/ /' clean >blanks
    sed 's/comment/&\x00/' clean >nul
    sed 's/$/\r/' clean >crlf
    tr '\n' '\r' <clean >cr
    head -c -1 clean >unended
    for script in clean bom tabbed blanks nul crlf cr unended; do
        echo "$script"
        run -0 launch $script
        [ "$output" = $'== add\nx int[0]: 3 4 5 6\n== add\nx int[0]: 13 14 15 16' ]
    done
}

@test "an error names the line at which its launch starts" {
    sed 's/int:5/int:five/; s/$/\r/' clean >typo
    run -2 launch typo
    [[ $output == *"launch: error: typo:6: 'five' is not a number"* ]]
    sed '1s/ int:1/ ==3,4,5,7&/' clean >wrong
    run -1 launch wrong
    [[ $output == *'launch: error: wrong:1: add: x[3] is 6, not 7'* ]]
}

@test "an included script that is missing, is UTF-16 or includes itself is refused" {
    iconv -t UTF-16 <<<'options: -DSTEP=3' >common
    run -1 launch clean
    [ "$output" = 'launch: error: clean:4: common is in UTF-16; save it as UTF-8' ]
    echo 'include: common' >common
    run -1 launch clean
    [ "$output" = 'launch: error: common:1: a script includes itself' ]
    rm common
    run -1 launch clean
    [[ $output == 'launch: error: clean:4: cannot open common: '* ]]
}

@test "a field must lie within its value" {
    for offset in -1 -4 13; do
        run -2 on_pocl genpipe launch --options -DSTEP=1 add.cl "add int[4] @$offset=int:7 int:1"
        [[ $output == *'lies outside it' ]]
    done
}
