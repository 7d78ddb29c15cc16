# shellcheck disable=SC2216 # this printf is the stage
load "$(genpipe path genpipe.bash)"

# compile NAME: makes NAME.zebin in the test's own folder.
compile() {
    cd "$BATS_TEST_TMPDIR" || return
    genpipe cc --emit-llvm "$BATS_TEST_DIRNAME/$1.cl" -o - |
        s2s | printf | lower | match | emit >"$1.zebin"
}

@test "blur is wide, stays in registers, and reads through a surface" {
    compile blur
    assert_simd_at_least blur.zebin blur 16
    assert_no_spills blur.zebin blur
    assert_rewrite blur.zebin blur load 3
    refute_rewrite blur.zebin blur kept
}

@test "brighten scales and clamps" {
    compile brighten
    assert_simulates brighten.zebin 'brighten global=4 pixels=float[]:-1,0.125,0.25,0.75 float:2' <<END
pixels float[0]: 0 0.25 0.5 1
END
}

@test "square squares" {
    compile square
    simulate square.zebin 'square global=4 int[]:1,2,3,-4 ==1,4,9,16'
}
