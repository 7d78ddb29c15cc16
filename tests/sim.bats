# genpipe sim. Kernels come from IGC or are written in assembly, so none depends on our compiler.
# shellcheck disable=SC2016 # a dollar sign in assembly names a token

bats_require_minimum_version 1.5.0
load helpers
# shellcheck source=tests/sim/assembly.bash
source "$ROOT/tests/sim/assembly.bash"

setup_file() {
    export GENPIPE_DEVICE=tgllp
    compile_carrier
}

# Puts code between a load of each work-item's dword into r20 and its store. r10 has the offsets
# and r11 the local ids. An instruction without options of its own waits for the one before it.
framed() {
    sed -E '/[:}]$/!s/$/ {@1}/' <<EOF
(W) mov (8) r127.0<1>:ud r0.0<8;8,1>:ud
mov (8) r11.0<1>:d r1.0<8;8,1>:uw
shl (8) r10.0<1>:d r11.0<8;8,1>:d 2:w
send.dc1 (8) r20 r10 null 0x0 0x02106E00 {@1,\$15}
sync.nop null {\$15.dst}
$(printf '%s\n' "$@")
sync.allwr null
send.dc1 (8) null r10 r20 0x40 0x02026E00 {@1,\$15}
(W) send.ts (8) null r127 null 0x0 0x02000010 {EOT,@1}
EOF
}

BARRIER=(
    '(W) and (8) r30.0<1>:ud r0.2<0;1,0>:ud 0x7F000000:ud'
    '(W) send.gtwy (1) null r30 null 0x0 0x02000004 {@1,$1}'
    '(W) sync.bar null'
)

@test "sim: IGC's code runs, with threads that meet at a barrier" {
    lanes=40
    launch_assembly 'uint[40]:ramp ==8,7,6,5,4,3,2,1' <"$igc_code"
}

@test "sim: a distance wait removed from IGC's code is caught" {
    awk '!done && /send.*@/ { done = sub(/@[0-9],/, "") } 1' "$igc_code" >edited.asm
    reports 'scoreboard hazard: r* is being written by the instruction at 0x* needs @' <edited.asm
}

@test "sim: a token wait removed from IGC's code is caught" {
    awk '!done { done = sub(/,?\$[0-9]+\.dst/, "") } 1' "$igc_code" >edited.asm
    reports 'scoreboard hazard: r* is being written by the instruction at 0x* needs $*.dst' <edited.asm
}

@test "sim: an in-order result needs a wait for ten instructions" {
    local write='mov (8) r21.0<1>:d 7:w' read='mov (8) r20.0<1>:d r21.0<8;8,1>:d' others
    mapfile -t others < <(yes 'mov (8) r22.0<1>:d 0:w {}' | head -n 10)
    computes 'int[8]' 7 "$write" "${others[@]}" "$read {}"
    faults 'needs @7' "$write" "${others[@]:1}" "$read {}"
    computes 'int[8]' 7 "$write" "${others[0]}" "$read {@2}"
    faults 'needs @2' "$write" "${others[0]}" "$read {@3}"
    faults 'needs @1' "$write" 'sync.nop null {}' "$read {@2}"
    faults 'cr0' '(W) or (1) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x80:uw' "${others[0]}"
}

@test "sim: an out-of-order instruction holds its registers until its token is awaited" {
    local load='send.dc1 (8) r21 r10 null 0x0 0x02106E00 {@1,$1}'
    faults 'r21 is being written*$1.dst' "$load" 'mov (8) r21.0<1>:d 0:w {$1.src}'
    faults 'r10 is being read*$1.src' "$load" 'mov (8) r10.0<1>:d 0:w'
    faults 'r21 is being read*@1' 'mov (8) r22.0<1>:d r21.0<8;8,1>:d' "${load/@1,/}"
    faults '$2.dst' 'math.inv (8) r21.0<1>:f r20.0<8;8,1>:f {$2}' 'mov (8) r20.0<1>:f r21.0<8;8,1>:f'
    faults 'must set a token' "${load/,\$1/}"
    # Setting a token again waits for it.
    computes 'int[8]:3' 6 "$load" "${load/r21/r22}" 'add (8) r20.0<1>:d r20.0<8;8,1>:d r21.0<8;8,1>:d'
}

@test "sim: the other side of a branch may use only its own lanes of a pending load" {
    local load=('cmp (8) (lt)f0.0 null<1>:d r11.0<8;8,1>:d 4:w' '(f0.0) if (8) other end'
        'send.dc1 (8) r20 r10 null 0x0 0x02106E00 {$1}' 'else (8) end end' 'other:')
    local end=('end:' 'endif (8) done' 'done:')
    computes 'int[8]:1' 1,1,1,1,2,2,2,2 "${load[@]}" 'mov (8) r20.0<1>:d 2:w' "${end[@]}"
    faults '$1.dst' "${load[@]}" 'mov (8) r20.0<1>:w 2:w' "${end[@]}"
    faults '$1.dst' "${load[@]}" "${end[@]}" 'mov (8) r20.0<1>:d 2:w'
}

@test "sim: wild addresses are caught in every space" {
    faults 'wild address: 0x1000 is not mapped' 'mov (16) r30.0<1>:ud 0:w' \
        'mov (8) r30.0<2>:ud 0x1000:uw' 'send.dc1 (8) r21 r30 null 0x0 0x041401FF {@1,$1}'
    faults 'offset 1024 is outside the 1024 bytes of local memory' \
        'add (8) r30.0<1>:d r10.0<8;8,1>:d 996:w' 'send.dc1 (8) r21 r30 null 0x0 0x02106EFE {@1,$1}'
    faults 'offset 1024 is outside the 1024 bytes of scratch space' \
        'send.dc0 (8) null r0 r20 0x40 0x020F0020 {$1}'
    faults 'wild address: byte 4096 of the registers' \
        '(W) mov (1) a0.0<1>:uw 4096:w' 'mov (8) r20.0<1>:d r[a0.0]<0;1,0>:d'
    faults 'misaligned address' \
        'add (8) r30.0<1>:d r10.0<8;8,1>:d 2:w' 'send.dc1 (8) r21 r30 null 0x0 0x02106E00 {@1,$1}'
}

@test "sim: a surface reads as zero beyond its end" {
    computes 'int[8]:ramp(1,1)' 5,6,7,8,0,0,0,0 \
        'add (8) r30.0<1>:d r10.0<8;8,1>:d 16:w' 'send.dc1 (8) r20 r30 null 0x0 0x02106E00 {@1,$1}'
}

@test "sim: IGC's sub-group functions and dot products give PoCL's results" {
    local kernels=$ROOT/tests/sim/subgroups.cl
    igc_agrees_with_pocl --options -DSIZE=16 "$kernels"
    GENPIPE_DEVICE=dg2 igc_agrees_with_pocl --options -DSIZE=8 "$kernels"
    GENPIPE_DEVICE=skl DisableStatelessToStatefulOptimization=1 \
        igc_agrees_with_pocl --options -DSIZE=16 "$kernels"
    igc_agrees_with_pocl --options -DNO_MATRICES --only dots "$ROOT/tests/sim/products.cl"
}

@test "sim: dp4a saturates to its destination's type" {
    local bytes='mov (8) r21.0<1>:ud 0x80808080:ud'
    computes 'int[8]:2147483000' 2147483647 "$bytes" \
        'dp4a (8) (sat)r20.0<1>:d r20.0<8;1>:d r21.0<8;1>:d r21.0<1>:d'
    computes 'int[8]:-2147483000' -2147483648 "$bytes" \
        'dp4a (8) (sat)r20.0<1>:d r20.0<8;1>:d r21.0<8;1>:d r21.0<1>:ud'
    computes 'uint[8]:4294967000' 4294967295 "$bytes" \
        'dp4a (8) (sat)r20.0<1>:ud r20.0<8;1>:ud r21.0<8;1>:ud r21.0<1>:ud'
}

@test "sim: a trap ends the whole thread, and a debug trap does nothing" {
    local trap='(W) send.ts (8) null r127 null 0x0 0x02000010 {EOT,@1}'
    local branch=('cmp (8) (lt)f0.0 null<1>:d r11.0<8;8,1>:d 4:w' '(f0.0) goto (8) skip skip')
    local join=('skip:' 'join (8) end' 'end:')
    computes 'int[8]:9' 9,9,9,9,4,5,6,7 "${branch[@]}" \
        'send.dc1 (8) null r10 r11 0x40 0x02026E00 {@1,$1}' "$trap" "${join[@]}" 'mov (8) r20.0<1>:d 0:w'
    computes 'int[8]' 1 '(W) or (1) cr0.1<1>:ud cr0.1<0;1,0>:ud 0x20000000:ud' 'mov (8) r20.0<1>:d 1:w'
    # The second thread of a fused pair does not trap.
    lanes=16
    faults 'thread 1 still wait' "${branch[@]/(lt)/(ge)}" "$trap" "${join[@]}"
}

@test "sim: an endless loop is caught" {
    faults 'runaway thread: no end after 5000 instructions' 'again:' '(W) jmpi again'
}

@test "sim: a barrier that some threads skip is a deadlock" {
    lanes=32
    faults "barrier deadlock: only 2 of the group's 4 threads" \
        'cmp (8) (lt)f0.0 null<1>:d r11.0<8;8,1>:d 16:w' '(f0.0) goto (8) skip skip' \
        "${BARRIER[@]}" 'skip:' 'join (8) end' 'end:'
}

@test "sim: without a barrier, threads do not see each other's stores" {
    lanes=64
    local store='send.dc1 (8) null r10 r11 0x40 0x02026EFE {$2}'
    local load=('xor (8) r31.0<1>:d r10.0<8;8,1>:d 252:w' 'send.dc1 (8) r20 r31 null 0x0 0x02106EFE {@1,$3}')
    computes 'int[64]' 'ramp(63,-1)' "$store" "${BARRIER[@]}" "${load[@]}"
    run -1 computes 'int[64]' 'ramp(63,-1)' "$store" "${load[@]}"
    [[ $output != *'sim: error'* ]]
}

@test "sim: registers, flags, scratch space and local memory start as garbage" {
    local code
    for code in 'mov (8) r20.0<1>:d r90.0<8;8,1>:d' 'mov (8) r20.0<1>:ud f1.0<0;1,0>:ud' \
        'send.dc0 (8) r20 r0 null 0x0 0x021C0000 {$1}' 'send.dc1 (8) r20 r10 null 0x0 0x02106EFE {$1}'; do
        framed "$code" | launch_assembly 'uint[8]' # which fails if the zeroes stay
    done
}

@test "sim: fused threads run NoMask code with all lanes off, and cannot part at a jmpi" {
    lanes=16
    local first='cmp (8) (lt)f0.0 null<1>:d r11.0<8;8,1>:d 8:w'
    local start=('(W) mov (1) r21.0<1>:d 1:w' "$first" '(f0.0) goto (8) other other')
    local mark='(W) mov (1) r21.0<1>:d 2:w' end=('join (8) end' 'end:' 'mov (8) r20.0<1>:d r21.0<0;1,0>:d')
    computes 'int[16]' 1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2 "${start[@]}" "$mark" 'other:' "${end[@]}"
    # The second thread leaves while the first is off, and so stays on.
    computes 'int[16]' 2 "${start[@]}" 'goto (8) other both' 'other:' 'join (8) both' "$mark" 'both:' "${end[@]}"
    faults 'fused EU rule' "$first" '(W&f0.0) jmpi over' "$mark" 'over:'
}

@test "sim: channels part and meet in loops" {
    local count=('mov (8) r21.0<1>:d 0:w' 'top:' 'add (8) r21.0<1>:d r21.0<8;8,1>:d 1:w'
        'cmp (8) (le)f0.0 null<1>:d r21.0<8;8,1>:d r11.0<8;8,1>:d')
    local add='add (8) r20.0<1>:d r20.0<8;8,1>:d r21.0<8;8,1>:d'
    computes 'int[8]' 1,3,6,10,15,21,28,36 "${count[@]}" "$add" \
        '(f0.0) goto.b (8) out top' 'out:' 'join (8) end' 'end:'
    computes 'int[8]' 0,1,1,4,4,9,9,16 "${count[@]}" '(~f0.0) break (8) last last' \
        'and (8) (eq)f1.0 null<1>:d r21.0<8;8,1>:d 1:w' '(f1.0) cont (8) last last' "$add" \
        'last:' 'while (8) top'
    faults 'goto.b' "${count[@]}" '(f0.0) goto (8) out top' 'out:' 'join (8) end' 'end:'
    faults 'channels 0x1 of thread 0 still wait' "${count[@]}" '(~f0.0) goto (8) lost lost' \
        '(W) jmpi end' 'lost:' 'join (8) end' 'end:'
}

@test "sim: what the hardware cannot do is refused by name" {
    faults 'unknown instruction' 'illegal {}'
    faults 'unknown message: descriptor' 'send.dc1 (8) r21 r10 null 0x0 0x0217C000 {$1}'
    faults 'not an image' 'send.smpl (8) r21 r10 null 0x0 0x0243A000 {$1}'
    faults 'unknown message' 'send.smpl (8) r21 r10 null 0x0 0x02420000 {$1}'
    faults 'takes 1 registers and returns 1, not 2 and 1' 'send.dc1 (8) r21 r10 null 0x0 0x04106E00 {$1}'
    faults 'r112-r127' '(W) send.ts (8) null r0 null 0x0 0x02000010 {EOT}'
    faults 'no 64-bit types' 'mov (4) r20.0<1>:q r10.0<4;4,1>:q'
    faults 'at most a word' 'mul (8) r20.0<1>:d r10.0<8;8,1>:d r11.0<8;8,1>:d'
    faults 'more than two registers' 'mov (32) r20.0<1>:d 0:w'
    faults 'a row crosses' 'mov (8) r20.0<1>:d r10.4<8;8,1>:d'
    faults 'pitch' 'mov (8) r20.0<1>:w r10.0<8;8,1>:d'
    faults 'only acc0' 'mov (16) acc0.0<1>:d 0:w'
}

@test "sim: integer instructions that IGC seldom uses" {
    local in='r20.0<8;8,1>' out='r20.0<1>'
    computes 'int[8]:0xf80,0x740' -8,0x74 'mov (8) r21.0<1>:d 8:w' 'mov (8) r22.0<1>:d 4:w' \
        "bfe (8) $out:d r21.0<8;1>:d r22.0<8;1>:d r20.0<1>:d"
    computes 'uint[8]:0x12345678' 0x12345a78 'mov (8) r21.0<1>:ud 4:uw' 'mov (8) r22.0<1>:ud 0xfa:uw' \
        'bfi1 (8) r21.0<1>:ud r21.0<8;8,1>:ud 8:ud' \
        "bfi2 (8) $out:ud r21.0<8;1>:ud r22.0<8;1>:ud r20.0<1>:ud"
    computes 'int[8]:0,-1,1,-256' -1,-1,31,24 "fbh (8) $out:ud $in:d"
    computes 'int[8]:0,40' -1,3 "fbl (8) $out:ud $in:ud"
    computes 'uint[8]:6' 0x60000000 "bfrev (8) $out:ud $in:ud"
    computes 'uint[8]:0x13' 0x30000001 "ror (8) $out:ud $in:ud 4:uw"
    computes 'int[8]:0x7fffffff,-4' 0x40000001,-1 "avg (8) $out:d $in:d 2:w"
    computes 'int[8]:0x01ff0203' 0x01ff0212 "dp4a (8) $out:d r20.0<8;1>:d r20.0<8;1>:d r20.0<1>:d"
    computes 'int[8]:-7,7' -31,31 'mov (8) r21.0<1>:d 2:w' \
        "math.idiv (8) r22.0<1>:d $in:d r21.0<8;8,1>:d {@1,\$1}" \
        "mad (8) $out:d r23.0<8;1>:d r22.0<8;1>:d 10:w {\$1.dst}"
    computes 'int[8]' 0,0,0,0,1,1,1,1 'cmp (8) (gt)f0.0 null<1>:d r11.0<8;8,1>:d 0:w' \
        "(f0.0.all4h) mov (8) $out:d 1:w"
}

@test "sim: cr0 sets rounding and denormals, and math does not round correctly" {
    local mode='(W) or (1) cr0.0<1>:ud cr0.0<0;1,0>:ud' half='mul (8) r20.0<1>:f r20.0<8;8,1>:f 0.5:f'
    local nudge='add (8) r20.0<1>:f r20.0<8;8,1>:f 0x30000000:f'
    computes 'float[8]:0x1p-126' 0 "$half"
    computes 'float[8]:0x1p-126' 0x1p-127 "$mode 0x80:uw" "$half"
    computes 'float[8]:1,-1' 0x1.000002p0,-0x1.fffffep-1 "$mode 0x10:uw" "$nudge"
    computes 'float[8]:1,-1' 1,-0x1.fffffep-1 "$mode 0x30:uw" "$nudge"
    computes 'float[8]:3,4' 0x1.555554p-2,0.25 'math.inv (8) r20.0<1>:f r20.0<8;8,1>:f {$1}'
    computes 'float[8]:65519,65520,0x1.8p-24,0x1.002p0' 65504,inf,0x1p-23,1 "$mode 0x400:uw" \
        'mov (8) r21.0<2>:hf r20.0<8;8,1>:f' 'mov (8) r20.0<1>:f r21.0<16;8,2>:hf'
    computes 'float[8]:9' 0,1,-2,0.25,9,9,9,9 'mov (4) r20.0<1>:f 0x10C03000:vf'
}

@test "sim: messages that IGC seldom uses" {
    computes 'int[8]:ramp' 'ramp(7,-1)' \
        'xor (8) r30.0<1>:d r11.0<8;8,1>:d 7:w' 'send.dc0 (8) r20 r30 null 0x0 0x0210C200 {@1,$1}'
    computes 'int[8]:ramp' 1,2,3,4,4,5,6,7 '(W) mov (8) r30.0<1>:d 4:w' \
        '(W) send.dc0 (8) r20 r30 null 0x0 0x02184000 {@1,$1}'
    # A scratch block obeys the execution mask.
    computes 'int[8]:9' 0,1,2,9,9,9,9,9 'send.dc0 (8) null r0 r20 0x40 0x020F001F {$1}' \
        'cmp (8) (lt)f0.0 null<1>:d r11.0<8;8,1>:d 3:w' \
        '(f0.0) send.dc0 (8) null r0 r11 0x40 0x020F001F {$1}' \
        'send.dc0 (8) r20 r0 null 0x0 0x021C001F {$1}'
    # Each lane decrements the first dword, with the descriptor in a0.
    computes 'int[8]:20' 'ramp(19,-1)' 'mov (8) r30.0<1>:d 0:w' '(W) mov (1) a0.0<1>:ud 0x0210BF00:ud' \
        'send.dc1 (8) r20 r30 null 0x0 a0.0 {@1,$1}'
}

@test "sim: results in SVM survive several launches, and a wrap of the command ring" {
    run -0 genpipe sim -- "$BUILD/tests/sim/svm" 1100
    [ "$output" = "$((64 + 1100 * 63 * 32)) timed" ]
}

@test "sim: --stats counts each launch, the same way every time" {
    lanes=32
    computes 'int[32]' 1 'mov (8) r20.0<1>:d 1:w'
    [ "$(grep -Ev 'code|cycles|^(---|\.\.\.)' stats.yaml | xargs)" = 'simd: 8 threads: 4 instructions: 36 sends: 12' ]
    mv stats.yaml first.yaml
    computes 'int[32]' 1 'mov (8) r20.0<1>:d 1:w'
    cmp first.yaml stats.yaml
    computes 'int[32]' 1 'mov (8) r20.0<1>:d 1:w' 'send.dc1 (8) r21 r10 null 0x0 0x02106E00 {$1}'
    [ "$(grep code first.yaml)" != "$(grep code stats.yaml)" ]
    [ "$(sed -n 's/.*cycles: //p' first.yaml)" -lt "$(sed -n 's/.*cycles: //p' stats.yaml)" ]
}

@test "sim: cycles grow in proportion to the groups" {
    genpipe sim --stats stats.yaml -- "$BUILD/tests/launch" "$carrier" \
        'carrier global=64 local=64 uint[64]' 'carrier global=640 local=64 uint[64]'
    awk '/cycles/ { cycles[++n] = $2 } END { exit n != 2 || (cycles[2] / cycles[1] - 10) ^ 2 > 0.01 }' stats.yaml
}

@test "sim: the exit status is the program's" {
    run -0 genpipe sim -- true
    run -42 genpipe sim -- sh -c 'exit 42'
    run -137 genpipe sim -- sh -c 'kill -KILL $$'
    run -127 genpipe sim -- ./absent
    [[ $output == *'cannot run ./absent'* ]]
}

@test "sim: bad usage is refused before the program runs" {
    run -0 genpipe sim --help
    [[ $output == usage:* ]]
    run -2 genpipe sim
    run -2 genpipe sim -d pentium -- touch ran
    run -2 genpipe sim --limit 0 -- touch ran
    run -2 genpipe sim --fast -- touch ran
    run -1 genpipe sim --stats absent/stats.yaml -- touch ran
    [ ! -e ran ]
}

@test "sim: several run at once" {
    local n simulators=()
    for n in 1 2 3 4; do
        genpipe sim -- "$BUILD/tests/launch" "$carrier" "carrier global=64 uint[64]:$n ==$((n + 1))" &
        simulators+=($!)
    done
    for n in "${simulators[@]}"; do
        wait "$n"
    done
}

@test "sim: nothing is left behind by an end, a fault or a signal" {
    faults 'runaway' 'again:' '(W) jmpi again'
    mkdir temporary
    export TMPDIR=$PWD/temporary
    local stray='sleep 60 & echo $! >stray;'

    genpipe sim -- sh -c "$stray"
    run ! kill -0 "$(cat stray)"

    run -1 genpipe sim --limit 100 -- sh -c "$stray '$BUILD/tests/launch' patched 'carrier uint[8]'; wait"
    run ! kill -0 "$(cat stray)"

    run -143 genpipe sim -- sh -c "$stray kill -TERM \$PPID; wait"
    run ! kill -0 "$(cat stray)"
    rmdir temporary
}

@test "sim: each product runs IGC's code for it, and refuses another family's" {
    local name
    for name in rkl adl-s adl-n dg1 kbl cfl apl glk acm-g11 acm-g12; do
        genpipe sim -d $name -- "$BUILD/tests/launch" "$ROOT/tests/sim/carrier.cl" \
            'carrier global=40 local=40 uint[40]:3 ==4'
    done
    # The runtime gives this one no private memory.
    echo 'kernel void id(global int *out) { out[get_global_id(0)] = get_global_id(0); }' >id.cl
    genpipe sim -d adl-p -- "$BUILD/tests/launch" id.cl 'id global=64 int[64] ==ramp'
    llvm-objcopy-22 --remove-section .spv "$carrier" bare
    genpipe sim -d tgl -- "$BUILD/tests/launch" bare 'carrier uint[8]'
    run -1 genpipe sim -d rkl -- "$BUILD/tests/launch" bare 'carrier uint[8]'
}
