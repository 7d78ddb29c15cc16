# A slice of `make fuzz`, and the hunt's own machinery. See docs/fuzzing.md.

bats_require_minimum_version 1.5.0
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export FUZZ_ANSWERS=$PWD/answers FUZZ_PASSED=$PWD/passed
}

# Makes the folder `faulty`, a build whose match takes each xor for an or.
make_faulty_build() {
    mkdir -p faulty/bin
    ln -s "$BUILD/libexec" "$BUILD/tests" faulty
    cat >faulty/bin/genpipe <<END
#!/bin/bash
[[ \$1 == match ]] || exec "$BUILD/bin/genpipe" "\$@"
llvm-dis-22 | sed 's/ = xor i32 / = or i32 /' | llvm-as-22 | "$BUILD/bin/genpipe" "\$@"
END
    chmod +x faulty/bin/genpipe
}

@test "generated kernels give PoCL's results on each device, and IGC's with sub-groups" {
    run -0 "$ROOT/scripts/fuzz" "$BUILD" 0+30 100+30 200+30 300+8
    [ "${lines[-1]}" = "98 kernels, 0 failed; 0 had no answer to compare with" ]
}

# Each has a uniform loop with two exits, within a divergent branch.
@test "the allocation checker knows which blocks no lane waits at" {
    run -0 "$ROOT/scripts/fuzz" "$BUILD" 13990 14931
}

@test "a seed always gives the same kernel, and no two give the same" {
    "$BUILD/tests/fuzz" source 7 >first
    "$BUILD/tests/fuzz" source 7 | cmp - first
    distinct=$(for seed in {0..49}; do "$BUILD/tests/fuzz" source "$seed" | grep -v '^//' | cksum; done | sort -u)
    [ "$(wc -l <<<"$distinct")" -eq 50 ]
}

@test "a second run keeps the answers, and skips what has passed" {
    run -0 "$ROOT/scripts/fuzz" "$BUILD" 0+2
    sed -i '2s/ ./ x/' answers/0+2.*
    run -0 "$ROOT/scripts/fuzz" "$BUILD" 0+2
    rm -r passed
    run -1 "$ROOT/scripts/fuzz" "$BUILD" 0+2
    [ "${lines[0]}" = "FAILED 1 on tgllp, matched: differs from pocl" ]
}

@test "a wrong result is found, and its kernel shrunk" {
    make_faulty_build
    run -1 "$ROOT/scripts/fuzz" faulty 0+4
    read -r _ seed _ <<<"${lines[0]}"
    run -0 --separate-stderr "$ROOT/scripts/fuzz-shrink" faulty "$seed"
    [[ $output == *' is expected, not '* ]]
    shrunk=$(sed -n 's|^// case \(.*\):.*|\1|p' <<<"$output")
    (($("$BUILD/tests/fuzz" parts "$shrunk" | wc -l) * 4 < $("$BUILD/tests/fuzz" parts "$seed" | wc -l)))
}
