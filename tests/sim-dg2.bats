# genpipe sim -d dg2: what differs from tgllp.
# shellcheck disable=SC2016 # a dollar sign in assembly names a token

bats_require_minimum_version 1.5.0
load helpers
# shellcheck source=tests/sim/assembly.bash
source "$ROOT/tests/sim/assembly.bash"

setup_file() {
    export GENPIPE_DEVICE=dg2
    compile_carrier
}

# Puts code between a load of each work-item's dword into r20 and its store. r10 has the offsets
# and r11 the local ids. An instruction without options of its own waits for all before it. The
# hardware makes the local ids, so the thread starts behind a prologue of 192 bytes.
framed() {
    sed -E '/[:}]$/!s/$/ {A@1}/' <<EOF
$(yes 'nop {}' | head -n 12)
(W) mov (8) r127.0<1>:ud r0.0<1;1,0>:ud
mov (8) r11.0<1>:d r1.0<1;1,0>:uw
shl (8) r10.0<1>:d r11.0<1;1,0>:d 2:w
send.ugm (8) r20 r10 null:0 0x0 0x62100500 {A@1,\$15}
sync.nop null {\$15.dst}
$(printf '%s\n' "$@")
sync.allwr null
send.ugm (8) null r10 r20:1 0x0 0x62000504 {A@1,\$15}
(W) send.gtwy (8) null r127 null:0 0x0 0x02000010 {EOT,A@1}
EOF
}

# edit_carrier SED_SCRIPT: changes its .ze_info, for this test.
edit_carrier() {
    llvm-objcopy-22 --dump-section .ze_info=info "$carrier" copy
    sed -i -E "$1" info
    carrier=edited
    llvm-objcopy-22 --update-section .ze_info=info copy $carrier
}

# with_options OPTIONS LAUNCH: IGC's code for the kernel on stdin.
with_options() {
    cat >kernel.cl
    STATS=stats.yaml with_igc "$BUILD/tests/launch" --options "$1" kernel.cl "${@:2}"
}

@test "sim dg2: threads meet at a barrier, with local ids from the hardware or the prologue" {
    lanes=40
    launch_assembly 'uint[40]:ramp ==8,7,6,5,4,3,2,1' <"$igc_code"
    local size launches=()
    for size in 4,2,3 3,4,2 2,3,4 3,3,3 13,3,3; do
        launches+=("ids global=$size local=$size int[$((${size//,/*}))] ==ramp")
    done
    with_options '' "${launches[@]}" <<'END'
kernel void ids(global int *out)
{
    int i = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    out[i] = i;
}
END
    faults 'byte 11 of r0' '(W) mov (8) r30.0<1>:ud 0:w' \
        '(W) send.gtwy (1) null r30 null:0 0x0 0x02000004 {A@1,$1}'
}

@test "sim dg2: a distance counts in one pipe" {
    local integer='mov (8) r21.0<1>:d 7:w' float='mov (8) r22.0<1>:f 0.0:f {}' floats
    local read='mov (8) r20.0<1>:d r21.0<1;1,0>:d' convert='mov (8) r20.0<1>:f r21.0<1;1,0>:d'
    mapfile -t floats < <(yes "$float" | head -n 12)
    computes 'int[8]' 7 "$integer" "$float" "$read {I@1}"
    computes 'float[8]' 7 "$integer" "$float" "$convert {@1}"
    faults 'needs I@1' "$integer" "$float" "$read {I@2}"
    faults 'needs I@1' "$integer" "$read {F@1}"
    faults 'needs I@1' "$integer" "$read {L@1}"
    faults 'needs I@1' "$integer" "${floats[@]}" "$read {}"
    faults 'needs F@1' "$float" 'mov (8) r20.0<1>:d r22.0<1;1,0>:d {@1}'
    faults 'cr0*F@1' "$float" '(W) or (1) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x80:uw {I@1}'
}

@test "sim dg2: a write waits for reads and writes of the other pipe only" {
    local read='mov (8) r21.0<1>:d r20.0<1;1,0>:d'
    computes 'int[8]' 1 "$read" 'mov (8) r20.0<1>:d 1:w {}'
    faults 'r20 is being read*I@1' "$read" 'mov (8) r20.0<1>:f 1.0:f {}'
    faults 'r21 is being written*I@1' "$read" 'mov (8) r21.0<1>:f 1.0:f {}'
    faults 'accumulator is in use*I@1' 'mov (8) acc0.0<1>:d 0:w' 'mov (8) acc0.0<1>:f 1.0:f {}'
    faults 'flag is in use*I@1' "(f0.0) $read" 'cmp (8) (lt)f0.0 null<1>:f r10.0<1;1,0>:f 1.0:f {}'
}

@test "sim dg2: a fused thread is off while only its partner has channels" {
    with_options -cl-std=CL3.0 'scan global=67 local=67 int[67]:1 ==ramp(1,1)' <<'END'
kernel void scan(global int *data)
{
    data[get_local_id(0)] = work_group_scan_inclusive_add(data[get_local_id(0)]);
}
END
}

@test "sim dg2: add3 and bfn" {
    computes 'int[8]:10' 'ramp(7,1)' 'add3 (8) r20.0<1>:d r20.0<1;0>:d r11.0<1;0>:d -3:w'
    computes 'uint[8]:0xaa' 0xd8 'mov (8) r21.0<1>:ud 0xcc:uw' 'mov (8) r22.0<1>:ud 0xf0:uw' \
        'bfn.(s0&s1|~s0&s2) (8) r20.0<1>:ud r20.0<1;0>:ud r21.0<1;0>:ud r22.0<1>:ud'
}

@test "sim dg2: LSC blocks, quads and atomics" {
    local zero='(W) mov (8) r30.0<1>:d 0:w'
    computes 'int[8]:ramp' 1,2,3,4,5,6,7,0 '(W) mov (1) r30.0<1>:d 4:w' \
        '(W) send.ugm (1) r20 r30 null:0 0x0 0x6210C500 {A@1,$1}'
    computes 'int[8]:ramp' 2 "$zero" 'send.ugm (8) r20 r30 null:0 0x0 0x62104502 {A@1,$1}'
    computes 'float[8]:1' 'ramp(1,1)' "$zero" 'send.ugm (8) r20 r30 r20:1 0x0 0x62120513 {A@1,$1}'
    faults 'one channel' 'send.ugm (8) r20 r10 null:0 0x0 0x6210C500 {$1}'
    faults 'takes 1 registers and returns 2' 'send.ugm (8) r20 r10 null:0 0x0 0x62101500 {$1}'
    faults 'second the data' 'send.ugm (8) null r10 null:0 0x0 0x64000504 {$1}'
    faults 'outside the 1024 bytes of local memory' 'add (8) r30.0<1>:d r10.0<1;1,0>:d 996:w' \
        'send.slm (8) r20 r30 null:0 0x0 0x02100500 {A@1,$1}'
}

@test "sim dg2: scratch space is a surface, with a part for each thread" {
    lanes=16
    edit_carrier '/type: +global$/,/is_simt/c\      - type: scratch\n        usage: single_space\n        size: 1024'
    local surface=('(W) and (1) r31.0<1>:ud r0.5<0;1,0>:ud 0xFFFFFC00:ud'
        '(W) shr (1) a0.2<1>:ud r31.0<0;1,0>:ud 4:w')
    local store='send.ugm (8) null r30 r11:1 a0.2 0x42000504 {ExBSO,A@1,$1}'
    computes 'int[16]' ramp "${surface[@]}" 'and (8) r30.0<1>:d r10.0<1;1,0>:d 28:w' "$store" \
        'send.ugm (8) r20 r30 null:0 a0.2 0x42100500 {ExBSO,A@1,$2}'
    faults 'outside the 1024 bytes of scratch' "${surface[@]}" 'mov (8) r30.0<1>:d 1024:w' "$store"
}

# Lets the carrier use dpas, and sets r40 to r47 to bytes of 1 and r50 to r57 to bytes of 2.
prepare_matrices() {
    edit_carrier '/ grf_count:/{p;s/grf_count:.*/has_dpas: true/}'
    matrices=()
    for r in 0 2 4 6; do
        matrices+=("mov (16) r4$r.0<1>:d 0x01010101:d {}" "mov (16) r5$r.0<1>:d 0x02020202:d {}")
    done
    matrices=("${matrices[@]/#/(W) }" 'sync.nop null {A@1}')
}

@test "sim dg2: IGC's dpas gives PoCL's sums" {
    igc_agrees_with_pocl "$ROOT/tests/sim/products.cl"
}

@test "sim dg2: dpas keeps its operand rules" {
    faults 'has_dpas' 'dpas.8x1 (8) r20:d r20:d r40:b r50:b {$1}'
    prepare_matrices
    computes 'int[8]:ramp' 'ramp(64,1)' "${matrices[@]}" 'dpas.8x1 (8) r20:d r20:d r40:b r50:b {$1}'
    computes 'int[8]' 64 "${matrices[@]}" 'dpas.8x3 (8) r18:d null:d r40:b r50:b {$1}'
    faults 'depth of 8' 'dpas.4x1 (8) r20:d r20:d r40:b r50:b {$1}'
    faults 'signed if any' 'dpas.8x1 (8) r20:ud r20:ud r40:b r50:ub {$1}'
    faults 'aligned to a row' 'dpas.8x1 (8) r20:d r20:d r40:b r50.16:b {$1}'
    faults 'overwrites source 1' 'dpas.8x1 (8) r47:d r20:d r40:b r50:b {$1}'
    faults 'yet to read' 'dpas.8x2 (8) r21:d r20:d r40:b r50:b {$1}'
    faults 'both threads' 'dpasw.8x2 (8) r20:d r20:d r40:b r50:b {$1}'
}

@test "sim dg2: the token of a dpas macro stands for all of it" {
    prepare_matrices
    local first='dpas.8x1 (8) r21:d null:d r40:b r50:b {Atomic}'
    local last='dpas.8x1 (8) r22:d null:d r40:b r51:b {$1}'
    local sum='add (8) r20.0<1>:d r21.0<1;1,0>:d r22.0<1;1,0>:d'
    computes 'int[8]' 128 "${matrices[@]}" "$first" "$last" "$sum {\$1.dst}"
    faults 'r21 is being written*$1.dst' "$first" "$last" 'mov (8) r20.0<1>:d r21.0<1;1,0>:d'
    faults 'r50 is being read*$1.src' "$first" "$last" 'mov (8) r50.0<1>:d 0:w'
    faults 'r47 is being read' "${last/r40:b/r40:s2}" 'mov (8) r47.0<1>:d 0:w'
    faults 'must follow an Atomic' "$first"
    faults "each other's results" "$first" "${last/null/r21}"
    faults 'the same source 1' "$first" "${last/r40/r41}"
    faults 'needs I@1' 'mov (8) r51.0<1>:d 0:w' "$last"
}

@test "sim dg2: only the large mode has 256 registers" {
    faults 'only 128 registers' 'mov (8) r128.0<1>:d 0:w'
    with_options -cl-intel-256-GRF-per-thread 'carrier global=40 local=40 uint[40]:3 ==4' \
        <"$ROOT/tests/sim/carrier.cl"
}

@test "sim dg2: what the hardware cannot do is refused by name" {
    faults 'no 64-bit types' 'mov (4) r20.0<1>:q r10.0<1;1,0>:q'
    faults "destination's pitch and offset" 'mov (8) r20.0<1>:f r1.0<1;1,0>:uw'
    faults "destination's pitch and offset" 'mov (4) r20.0<1>:f r10.4<1;1,0>:f'
    faults 'too few accumulators' 'mov (8) acc4.0<1>:f 0.0:f'
}
