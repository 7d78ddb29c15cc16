# The simulator does not model most errata, so these look for each remedy in the assembly.
# docs/workarounds.md describes them.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup_file() {
    for device in skl tgllp dg2; do
        genpipe cc -S -d "$device" "$KERNELS/hazards.cl" -o "$BATS_FILE_TMPDIR/$device.s"
        genpipe cc -S -d "$device" -cl-fast-relaxed-math - -o - >"$BATS_FILE_TMPDIR/$device-lanes.s" <<'END'
__attribute__((noinline)) float4 twice(float4 x) { return x + x; }
kernel void sampled(image2d_t image, sampler_t sampler, global float4 *x)
{
    *x = twice(read_imagef(image, sampler, x->xy));
}
__attribute__((intel_reqd_sub_group_size(8))) kernel void lanes(global int8 *b, global int *x)
{
    int i = get_global_id(0), y = intel_sub_group_shuffle(x[i], x[i + 8]);
#ifdef cl_intel_subgroup_matrix_multiply_accumulate
    if (get_sub_group_id())
        y = intel_sub_group_i8_i8_matrix_mad_k32(y, b[i], y);
#endif
    x[i] = __builtin_exp2f(__builtin_log2f(__builtin_fabsf(as_float(y))) * i);
}
END
    done
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# code DEVICE KERNEL: its instructions on one line, each ended by a semicolon and a space.
code() {
    awk -v name="$2" '/^\/\/ kernel / { wanted = $3 == name; next }
        wanted && !/:$/ { gsub(/;/, ","); $1 = $1; printf "%s; ", $0 }' "$1.s"
}

# has DEVICE KERNEL PATTERN, where `_` stands for any text within one instruction.
has() {
    code "$1" "$2" | grep -q -E "${3//_/[^;]*}" || {
        code "$1" "$2" | tr ';' '\n'
        return 1
    }
}

lacks() {
    [[ $(code "$1" "$2") ]] && ! has "$@" >/dev/null
}

# each_follows DEVICE PATTERN EARLIER: every such instruction, and there is one, comes right after an
# EARLIER one, waits aside.
each_follows() {
    awk -v pattern="$2" -v earlier="$3" '/sync\./ { next }
        $0 ~ pattern { seen++; if (previous !~ earlier) { print; bad++ } }
        { previous = $0 } END { exit !seen || bad }' "$1.s"
}

@test "all: the last message is a copy of r0 in the last sixteen registers" {
    for device in skl tgllp dg2; do
        has "$device" writes 'mov \(8\|M0\) r127.0_ r0.0_; .*send_ r127_EOT'
    done
}

@test "all: a message's payloads never overlap, even where one value is both" {
    echo 'kernel void k(local int *p) { int i = get_local_id(0) * 4; *(volatile local int *)(size_t)i = i; }' >same.cl
    for device in skl tgllp dg2; do
        genpipe cc -S -d "$device" same.cl -o same.s
        awk '/send.* null/ && /\(16/ { seen++; gsub(/:[0-9a-z]*/, ""); bad += $4 == $5 }
            END { exit !seen || bad }' same.s
    done
}

@test "all: cr0 is waited for" {
    has skl writes 'or \(1\|M0\) cr0.0_\{Switch\}'
    has tgllp writes 'cr0.0_\{@1\}; _@1'
    has dg2 writes 'cr0.0_\{A@1\}; _A@1'
}

@test "all: r0 and r1 keep their values" {
    run ! grep -E '\) (\([a-z]*\)f[01].[01] )?r[01](\.[0-9]+<|[: ])' skl.s
    run ! grep -E 'M0\) r[01](\.[0-9]+<|[: ])' tgllp.s
    run ! grep -E 'M0\) r0(\.[0-9]+<|[: ])' dg2.s
}

@test "all: zeroes follow a kernel, for the prefetcher" {
    genpipe cc "$KERNELS/hazards.cl" -o k.zebin
    llvm-objcopy-22 -O binary --only-section=.text.writes k.zebin text
    local size used
    size=$(wc -c <text)
    used=$(figure bytes writes <k.zebin)
    ((size % 64 == 0 && size >= used + 128))
    [ -z "$(tail -c "+$((used + 1))" text | tr -d '\0')" ]
}

@test "all: a fence's response is read" {
    has skl shares 'send \(8\|M0\) (r[0-9]+):ud_0x0219E000; _mov_null_ \1.0'
    has tgllp shares 'sync.allwr null; _send.dc0 \(8\|M0\) (r[0-9]+) _0x0219E0FE_; _mov_null_ \1.0'
    has tgllp shares 'send.dc0 \(8\|M0\) (r[0-9]+) _0x0219E100_; _mov_null_ \1.0'
    has dg2 shares 'send.ugm \(1\|M0\) (r[0-9]+) _; _mov_null_ \1.0'
}

@test "skl: written flags are read before the thread ends" {
    has skl branches 'mov \(1\|M0\) null_ f0.0_; .*EOT'
    lacks skl writes ' f0.0'
}

@test "skl: the notification is reset before a barrier" {
    each_follows skl ' 0x3 0x02000004' 'mov .* n0.0.*Switch'
}

@test "skl: a response never overlaps its payload" {
    awk '/send.* r[0-9]*:ud r/ { seen++; gsub(/:ud/, ""); bad += $(NF - 3) == $(NF - 2) }
        END { exit !seen || bad }' skl.s
}

@test "tgllp: an idle csel precedes each goto and each predicated load" {
    each_follows tgllp 'goto' 'csel \(4'
    each_follows tgllp 'f[01].*\) +send[.a-z0-9]* \([0-9|M]*\) r' 'csel \(4'
    lacks dg2 branches csel
}

@test "tgllp: writes are fenced before the thread ends" {
    has tgllp writes '0x0219E000.*EOT'
    has tgllp shares '0x0219E000.*0x0219E0FE_; _; _r127_; _; _EOT'
    lacks tgllp reads_only 0x0219E0
}

@test "tgllp: lanes with different high address words go separately" {
    has tgllp gathers 'fbl.*cmp_r\[a0.0\].*\(f[01].[01]\) send.dc1.*goto.b'
    lacks dg2 gathers goto
    GENPIPE_DEVICE=tgllp agrees_with_pocl "$KERNELS/hazards.cl"
}

@test "tgllp: the accumulator is cleared before the thread ends" {
    each_follows tgllp 'EOT' 'mov \(16\|M0\) acc0.0<1>:f 0x0:f'
}

@test "tgllp: two sources in one register wait for a write to any of it" {
    echo 'kernel void k(global int *p, int a, int b) { p[0] = (a >> 3) + (b >> 5); p[1] = a >> 7; }' >shared.cl
    genpipe cc -S -d tgllp shared.cl -o shared.s
    # Each sum of two scalars of one register must wait for the very last write to that register.
    awk '/^\(W\) .*\(1\|M0\) r/ && !/send/ {
            split($4, result, "."); split($5, first, "."); split($6, second, "."); count++
            if (first[1] == second[1] && first[1] in written) {
                seen++
                bad += !match($0, /@[0-9]/) || substr($0, RSTART + 1, 1) > count - written[first[1]]
            }
            written[result[1]] = count
            next
        }
        !/send|sync|:$|^\/\// { count++ }
        END { exit !seen || bad }' shared.s
}

@test "tgllp, dg2: the last message waits with @1, and a nop follows it" {
    has tgllp writes '\{EOT,@1\}; nop; $'
    has dg2 writes '\{EOT,A@1\}; nop; $'
}

@test "tgllp, dg2: the first instruction ignores the mask" {
    has tgllp writes '^\(W\)'
    has dg2 writes '^\(W\)'
}

@test "tgllp, dg2: a uniform load needs a live lane, and no branch is a jmpi" {
    for device in tgllp dg2; do
        has "$device" branches '\(W&f[01].[01].any[0-9]+h\) send'
        lacks "$device" branches jmpi
    done
    has skl branches jmpi
}

@test "tgllp, dg2: a masked instruction does not carry the wait for an unmasked load" {
    for device in tgllp dg2; do
        # shellcheck disable=SC2016 # the dollars name tokens
        has "$device" branches 'any[0-9]+h\) send_\$([0-9]+)\}; .*\(W\) sync.nop null \{\$\1.dst\}'
    done
}

@test "tgllp, dg2: an integer product has no source modifier" {
    for device in tgllp dg2; do
        has "$device" multiplies '(mul|mad) '
        lacks "$device" multiplies '(mul|mad) _ -r'
    done
}

@test "dg2: atomics and local writes are fenced before the thread ends" {
    has dg2 updates 'send.ugm_0x0210651F.*EOT'
    has dg2 shares 'send.slm_0x0210011F_; _; _r127_; _EOT'
    lacks dg2 writes 0x0210651F
}

@test "dg2: all loads finish before a local fence, and a global one keeps its scope" {
    awk '/send.slm.*0x0210011F/ { seen++; bad += previous !~ /sync.allwr null/ }
        !/sync.nop/ { previous = $0 } END { exit !seen || bad }' dg2.s
    has dg2 shares 'send.ugm_0x0210251F'
}

@test "dg2: with 256 registers, both pipes get an idle csel before the thread ends" {
    front_end pressure.cl -w | through 'emit -d dg2 -S --simd=32' >large.s
    has large across_a_loop 'csel_:w_; _csel_:f_; _r255_EOT'
}

@test "dg2: a write to a0 waits for every pipe, as do the prologue's loads" {
    has dg2 indexes 'shr \(1\|M0\) a0.2_\{A@1\}'
    has dg2 writes 'send.dc0_\{A@[1-7],'
}

@test "dg2: a flag that one pipe sets waits for the other pipe's use" {
    echo 'kernel void k(global int *p, global float *f) { int i = get_global_id(0); p[i] = f[i] < 1 ? i : 7; }' >flag.cl
    genpipe cc -S -d dg2 flag.cl -o flag.s
    has flag k 'cmp_:f_; .*sel_:d_\{_[FA]@'
}

@test "skl: a nop follows pow" {
    has skl-lanes lanes 'math.pow_; nop'
}

@test "tgllp, dg2: every word of a0 is valid for a shuffle, and the next instruction waits for it" {
    for device in tgllp dg2; do
        has $device-lanes lanes '\(W\) mov \(16_ a0.0_ 0x0:uw.*\(W\) add \(8_ a0.0_; mov_ r\[a0.0\]<1,0>_; (sync_; )*_@1'
    done
}

@test "dg2: B is written again before a dpas that follows a branch" {
    each_follows dg2-lanes 'dpas' '^ *mov .* r[0-9]*.0<1>:ud r'
}

@test "skl: a thread switch follows a call, and starts the subroutine" {
    has skl-lanes sampled 'call_; _Switch_;.*EOT_; _Switch_;.*ret '
}

@test "skl: a sample has a header; dg2: it names its level" {
    has skl-lanes sampled 'sends_ 0x028D8000'
    has dg2-lanes sampled 'send.smpl_ 0x04842000'
}
