# Runs assembly on the simulator. Each bats file that loads this defines `framed` for its device.

compile_carrier() {
    cd "$BATS_FILE_TMPDIR" || return
    ocloc compile -q -file "$ROOT/tests/sim/carrier.cl" -device "$(ocloc_device)" --format zebin \
        -output_no_suffix -output carrier
    disassemble carrier carrier igc
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    carrier=$BATS_FILE_TMPDIR/carrier
    # shellcheck disable=SC2034 # for the tests
    igc_code=$BATS_FILE_TMPDIR/igc.asm
    lanes=8
}

# launch_assembly WORD...: runs the assembly on stdin as one group of $lanes work-items.
launch_assembly() {
    cat >code.asm
    iga -a -Wnone code.asm -o code.bin
    truncate -s +64 code.bin
    llvm-objcopy-22 --update-section .text.carrier=code.bin "$carrier" patched
    genpipe sim --limit 5000 --stats stats.yaml -- \
        "$BUILD/tests/launch" patched "carrier global=$lanes local=$lanes $*"
}

# igc_agrees_with_pocl LAUNCH_ARGUMENT...
igc_agrees_with_pocl() {
    on_pocl "$BUILD/tests/launch" "$@" >expected
    with_igc "$BUILD/tests/launch" "$@" >actual
    same_output expected actual
}

# computes BUFFER RESULT INSTRUCTION...
computes() {
    framed "${@:3}" | launch_assembly "$1 ==$2"
}

# faults RULE INSTRUCTION...
faults() {
    framed "${@:2}" >framed.asm
    reports "$1" <framed.asm
}

# reports RULE: the assembly on stdin gets one line, with the place, the instruction and the rule.
reports() {
    run -1 --separate-stderr launch_assembly "uint[$lanes]:ramp"
    # shellcheck disable=SC2154 # set by run
    echo "$stderr"
    [[ $stderr == 'sim: error: launch 1 '*' offset 0x'*' `'*'`: '*$1* && $stderr != *$'\n'* ]]
}
