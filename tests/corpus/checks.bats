# The checks that judge the compiler must themselves be able to fail.

bats_require_minimum_version 1.5.0
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo 'kernel void add(global int *a, int b) { a[get_global_id(0)] += b; }' >add.cl
}

launch() {
    on_pocl "$BUILD/tests/launch" add.cl "$@"
}

# compare HEADING TYPE EXPECTED ACTUAL
compare() {
    printf '== k %s\nout %s[0]: 5 %s\n' "$1" "$2" "$3" >expected
    printf '== k %s\nout %s[0]: 5 %s\n' "$1" "$2" "$4" >actual
    same_output expected actual
}

@test "a launch fills, edits, keeps and prints its buffers" {
    run -0 launch 'add global=2 offset=1 a=int[4]:ramp(10,10) @8=short{2}:-1 int:1' 'add a int:5'
    [[ $output == $'== add\na int[0]: 10 21 0 40\n== add\na int[0]: 15 21 0 40' ]]
}

@test "a launch fails if it changes nothing, or misses what is expected" {
    run -1 launch 'add int[1] int:0'
    [[ $output == *"add changed no buffer"* ]]
    run -1 launch 'add changes=other int[1] int:1'
    [[ $output == *"add left other unchanged"* ]]
    run -1 launch 'add int[2] ==1 int:1'
    [[ $output == *"arg0[1] is 0, not 1"* ]]
    run -2 launch
    [[ $output == *"nothing to launch"* ]]
}

@test "outputs are compared exactly, or within the launch's tolerance" {
    run -0 compare '' float 1 1
    run -1 compare '' float 0 -0
    run -1 compare '' ulong 18446744073709551615 18446744073709551614
    run -0 compare ulp=1 float 1 1.00000012
    run -1 compare ulp=1 float 1 1.00000024
    run -1 compare ulp=9 float nan 0
    run -0 compare rel=0.1 float 100 109
    run -1 compare rel=0.1 float 100 111
    run -0 compare abs=2 float 0 -2
    run -1 compare abs=2 int 0 1
    run -1 same_output expected /dev/null
    run -1 same_output /dev/null expected
}

@test "a binary is checked against its assembly" {
    genpipe cc add.cl -o add.zebin
    genpipe cc -S add.cl -o add.asm
    check_binary add.zebin add.asm

    sed '/^\/\/ kernel/a nop' add.asm >longer.asm
    run -1 check_binary add.zebin longer.asm
    [[ $output == *"assembles to other bytes"* ]]

    sed '1i and (8|M0) r2.0<1>:f r3.0<8;8,1>:f r4.0<8;8,1>:f' add.asm >warned.asm
    run -1 check_binary add.zebin warned.asm
    [[ $output == *"and: invalid operand type combination"* ]]

    run -1 check_binary add.cl add.asm
    [[ $output == *"ocloc does not accept"* ]]
}
