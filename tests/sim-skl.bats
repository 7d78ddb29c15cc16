# genpipe sim -d skl: what differs from tgllp.

bats_require_minimum_version 1.5.0
load helpers
# shellcheck source=tests/sim/assembly.bash
source "$ROOT/tests/sim/assembly.bash"

setup_file() {
    export GENPIPE_DEVICE=skl
    compile_carrier
}

# Puts code between a load of each work-item's dword into r20 and its store. r10 has the offsets
# and r11 the local ids.
framed() {
    cat <<EOF
(W) mov (8) r127.0<1>:ud r0.0<8;8,1>:ud
mov (8) r11.0<1>:d r1.0<8;8,1>:uw
shl (8) r10.0<1>:d r11.0<8;8,1>:d 2:w
send (8) r20:d r10 0xC 0x02106E00
$(printf '%s\n' "$@")
sends (8) null:ud r10 r20 0x4C 0x02026E00
(W) send (8) null r127 0x27 0x02000010 {EOT}
EOF
}

LOW_HALF='cmp (8) (lt)f0.0 null<1>:d r11.0<8;8,1>:d 4:w'

@test "sim skl: threads meet at a barrier, which needs the id of r0.2" {
    lanes=40
    launch_assembly 'uint[40]:ramp ==8,7,6,5,4,3,2,1' <"$igc_code"
    sed 's/0x8F000000/0x0F000000/' "$igc_code" >edited.asm
    reports 'lacks the barrier id' <edited.asm
}

@test "sim skl: a forward goto takes the channels that fail, a backward one those that pass" {
    local rest=('mov (8) r20.0<1>:d 1:w' 'over:' 'join (8) end' 'end:')
    computes 'int[8]:9' 1,1,1,1,9,9,9,9 "$LOW_HALF" '(f0.0) goto (8) over over' "${rest[@]}"
    computes 'int[8]:9' 1 'goto (8) over over' "${rest[@]}"
    computes 'int[8]' 1,1,2,3,4,5,6,7 'top:' 'add (8) r20.0<1>:d r20.0<8;8,1>:d 1:w' \
        'cmp (8) (lt)f0.0 null<1>:d r20.0<8;8,1>:d r11.0<8;8,1>:d' '(f0.0) goto.b (8) out top' \
        'out:' 'join (8) end' 'end:'
}

@test "sim skl: threads are not fused, and may part at a jmpi" {
    lanes=16
    computes 'int[16]' 0,0,0,0,0,0,0,0,1,1,1,1,1,1,1,1 "$LOW_HALF" '(W&f0.0) jmpi over' \
        'mov (8) r20.0<1>:d 1:w' 'over:'
}

@test "sim skl: the hardware's waits cost cycles" {
    local load='send (8) r21:d r10 0xC 0x02106E00'
    computes 'int[8]' 1 "$load" 'mov (8) r22.0<1>:d 0:w' 'mov (8) r20.0<1>:d 1:w'
    mv stats.yaml first.yaml
    computes 'int[8]' 1 'mov (8) r10.0<1>:d r10.0<8;8,1>:d' 'send (8) r21:d r20 0xC 0x02106E00' \
        'add (8) r20.0<1>:d r21.0<8;8,1>:d 1:w'
    [ "$(sed -n 's/.*cycles: //p' first.yaml)" -lt "$(sed -n 's/.*cycles: //p' stats.yaml)" ]
}

@test "sim skl: IGC's 64-bit code and math macros give what the CPU gives" {
    local arguments=(--options -cl-fp32-correctly-rounded-divide-sqrt "$ROOT/tests/sim/wide.cl")
    on_pocl "$BUILD/tests/launch" "${arguments[@]}" >expected
    with_igc "$BUILD/tests/launch" "${arguments[@]}" >actual
    same_output expected actual
}

@test "sim skl: lrp" {
    computes 'float[8]:0.25' 5 'mov (8) r21.0<1>:f 8.0:f' 'mov (8) r22.0<1>:f 4.0:f' \
        'lrp (8) r20.0<1>:f r20.0<2;1>:f r21.0<2;1>:f r22.0<1>:f'
}

@test "sim skl: what the hardware cannot do is refused by name" {
    faults 'byte or a half' 'mov (4) r30.0<1>:q r10.0<4;4,1>:b'
    faults 'takes no 64-bit type' 'rndd (4) r30.0<1>:df r10.0<4;4,1>:df'
    faults 'takes no qword' 'mul (4) r30.0<1>:q r10.0<4;4,1>:q r10.0<4;4,1>:d'
    faults 'pitch' 'mov (4) r30.0<1>:f r10.0<4;4,1>:df'
    faults 'mad takes only floats' 'mad (8) r20.0<1>:d r20.0<2;1>:d r21.0<2;1>:d r22.0<1>:d'
    faults 'needs AccWrEn' 'mach (8) r20.0<1>:d r10.0<8;8,1>:d r11.0<8;8,1>:d'
    faults 'cannot reach r127' 'send (8) r126:d r126 0xC 0x02206C00'
    faults 'mme1 was not written' 'math.invm (8) (eo)f0.0 r30.mme0:f r10.nomme:f r11.nomme:f' \
        'madm (8) r31.mme2:f r10.nomme:f r11.nomme:f r30.mme1:f'
}
