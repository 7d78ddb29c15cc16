# genpipe sim: what only the code of IGC's vector back end uses.
# shellcheck disable=SC2030,SC2031 # each test sets its own device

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

@test "sim explicit: IGC's division routines return to a thread that is wider than they are" {
    export GENPIPE_DEVICE=dg2
    cat >divide.ll <<'END'
// launch: divide global=2 local=2 int[16]:ramp(0,7) int[16]:7 int[16] ==ramp
kernel @divide(buffer_t %left, buffer_t %right, buffer_t %out) {
  %a = call v16i32 @genx.oword.ld(i32 0, i32 %left, i32 0)
  %b = call v16i32 @genx.oword.ld(i32 0, i32 %right, i32 0)
  %q = sdiv v16i32 %a, %b
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %q)
  ret void
}
END
    igc_runs divide.ll divide.ll
    disassemble k.zebin divide k
    grep -q 'ret (16|M0)' k.asm
}
