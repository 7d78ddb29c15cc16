# genpipe sim: what only the code of IGC's vector back end uses.

load helpers
load explicit/module

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# igc_runs SOURCE SCRIPT
igc_runs() {
    make_module "$1" k
    igc_compile k.bc k.zebin
    on_gpu "$BUILD/tests/launch" --script "$2" k.zebin >actual
}

@test "sim explicit: media blocks, typed reads and typed atomics" {
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        igc_runs "$EXPLICIT/images.cpp" "$EXPLICIT/images.cpp"
    done
}

@test "sim explicit: a goto may be narrower than the thread, and parts a fused pair" {
    kernel=$EXPLICIT/kernels/mandelbrot
    on_pocl "$BUILD/tests/launch" "$kernel.cl" >expected
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        igc_runs "$kernel.ll" "$kernel.cl"
        same_output expected actual
        disassemble k.zebin mandelbrot k
        grep -q 'goto[.b]* (16|M0)' k.asm
    done
}
