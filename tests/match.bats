# Each of match's rewrites, on edge values. patterns.bash explains the cases.
# shellcheck disable=SC2030,SC2031,SC2034 # each test has its own variables

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites
load patterns

max='call float @llvm.maxnum' min='call float @llvm.minnum'

@test "sat-float: NaN gives 0, so other spellings of a clamp need nnan" {
    start_cases
    given floats
    applies "%s = fadd float %a, 0.5; %x = $max(float %s, float 0.0); %r = $min(float %x, float 1.0)" 'add .*\(sat\)'
    applies '%p = fcmp ogt float %a, 0.0; %q = fcmp olt float %a, 1.0; %x = select i1 %q, float %a, float 1.0
        %r = select i1 %p, float %x, float 0.0' 'mov .*\(sat\)'
    spares "%s = fadd float %a, 0.5; %x = $min(float %s, float 1.0); %r = $max(float %x, float 0.0)"
    spares "%s = fadd float %a, 0.5; %x = $max(float %s, float 0.0); %r = $min(float %x, float 2.0)"
    local selects='%p = fcmp FLAGS olt float %a, 0.0; %x = select FLAGS i1 %p, float 0.0, float %a
        %q = fcmp FLAGS ogt float %a, 1.0; %r = select FLAGS i1 %q, float 1.0, float %x'
    spares "${selects//FLAGS/}"
    given numbers
    spares "${selects//FLAGS/nnan}"
    applies "${selects//FLAGS/nnan nsz}" '\(sat\)'
    applies "%x = call nnan float @llvm.minnum(float %a, float 1.0); %r = $max(float %x, float 0.0)" '\(sat\)'
    check
}

@test "sat-fptoint: a NaN that is clamped to [-128, 127] gives -128" {
    start_cases
    given floats i32
    applies "%x = $max(float %a, float 0.0); %y = $min(float %x, float 255.0); %r = fptoui float %y to i32" '\(sat\).*:ub'
    applies '%x = call i16 @llvm.fptosi.sat(float %a); %r = sext i16 %x to i32' '\(sat\).*:w'
    spares "%x = $max(float %a, float -128.0); %y = $min(float %x, float 127.0); %r = fptosi float %y to i32"
    spares "%x = $max(float %a, float 0.0); %y = $min(float %x, float 254.0); %r = fptoui float %y to i32"
    given numbers i32
    applies "%x = call nnan float @llvm.maxnum(float %a, float -128.0); %y = $min(float %x, float 127.0)
        %r = fptosi float %y to i32" '\(sat\).*:b'
    check
}

@test "sat-fptoui-select: selects that only repeat the conversion's own saturation" {
    start_cases
    given floats i32
    local guarded='%n = fptoui float %a to i32; %low = fcmp LOW float %a, 0.0; %high = fcmp oge float %a, TOP
        %x = select i1 %low, i32 0, i32 %n; %r = select i1 %high, i32 MOST, i32 %x'
    whole=${guarded/TOP/4294967296.0} byte=${guarded/TOP/255.0}
    whole=${whole/MOST/-1}
    applies "${whole/LOW/ult}"
    byte=${byte/LOW/ult}
    applies "${byte/MOST/255}" '\(sat\).*:ub'
    spares '%n = call i32 @llvm.fptoui.sat(float %a); %p = fcmp uno float %a, %a; %r = select i1 %p, i32 7, i32 %n'
    spares '%n = call i32 @llvm.fptoui.sat(float %a); %p = fcmp olt float %a, 2.0; %r = select i1 %p, i32 0, i32 %n'
    check
}

@test "sat-fptoui-select: from double to 64 bits" {
    cat >k.cl <<'END'
// launch: guarded global=8 double[]:nan,-3,0.5,0x1p32,0x1.8p63,0x1p64,inf,12 \
//     ulong[8] ==0,0,0,0x100000000,0xC000000000000000,-1,-1,12
kernel void guarded(global double *in, global ulong *out)
{
    double x = in[get_global_id(0)];
    ulong inside = x > 0 ? (ulong)x : 0;
    out[get_global_id(0)] = x >= 0x1p64 ? ULONG_MAX : inside;
}
END
    export GENPIPE_DEVICE=skl
    genpipe cc k.cl -o k.zebin
    counted sat-fptoui-select guarded
    on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
}

# clamped VALUE LOW HIGH
clamped() {
    echo "%low = call i32 @llvm.smax(i32 $1, i32 $2); %r = call i32 @llvm.smin(i32 %low, i32 $3)"
}

@test "sat-trunc: only the full range of a byte or a word" {
    start_cases
    given bounds
    applies "$(clamped %a -128 127)" 'mov .*\(sat\).*:b'
    applies "$(clamped %a 0 255)" '\(sat\).*:ub'
    applies "$(clamped %a -32768 32767)" '\(sat\).*:w'
    applies '%x = call i32 @llvm.smin(i32 %a, i32 65535); %r = call i32 @llvm.smax(i32 %x, i32 0)' '\(sat\).*:uw'
    applies '%x = call i32 @llvm.umin(i32 %a, i32 255); %y = trunc i32 %x to i8; %r = zext i8 %y to i32' '\(sat\).*:ub'
    applies "%s = add i32 %a, %b; $(clamped %s 0 255)" 'mov .*\(sat\)'
    spares "$(clamped %a -127 127)"
    spares '%x = call i32 @llvm.smax(i32 %a, i32 -128); %r = call i32 @llvm.umin(i32 %x, i32 127)'
    check
}

@test "sat-int: a sum saturates itself only if it cannot wrap" {
    start_cases
    given bounds
    applies "%x = ashr i32 %a, 1; %y = ashr i32 %b, 16; %s = add i32 %x, %y; $(clamped %s -32768 32767)" 'add .*\(sat\).*:w'
    applies "%x = and i32 %a, 255; %y = and i32 %b, 255; %s = add i32 %x, %y; $(clamped %s 0 255)" 'add .*\(sat\).*:ub'
    spares "%s = add i32 %a, %b; $(clamped %s -128 127)"
    check
}

@test "frc: of floats only" {
    start_cases
    given floats
    applies '%x = call float @llvm.floor(float %a); %r = fsub float %a, %x' 'frc '
    spares '%x = call float @llvm.floor(float %b); %r = fsub float %a, %x'
    check
    echo 'kernel void k(global double *x) { *x -= floor(*x); }' >k.cl
    GENPIPE_DEVICE=skl genpipe cc k.cl -o k.zebin
    left_alone frc k
    GENPIPE_DEVICE=skl on_gpu "$BUILD/tests/launch" k.zebin 'k double[]:-0x1p-40 ==0x1.fffffffffep-1'
}

@test "floor: x - frc(x) is NaN for an infinity" {
    start_cases
    local whole='%x = call float @llvm.floor(float %a); %part = fsub float %a, %x; %r = fsub FLAGS float %a, %part'
    given floats
    spares "${whole/FLAGS/}"
    given exact
    applies "${whole/FLAGS/ninf}" 'rndd '
    check
}

@test "lrp: every spelling, but an infinite t must stay infinite" {
    start_cases
    local f='reassoc contract ninf nsz float'
    given floats
    spares '%d = fsub float %a, %b; %p = fmul float %c, %d; %r = fadd float %p, %b'
    given exact
    TOLERANCE=abs=0
    applies "%d = fsub $f %a, %b; %p = fmul $f %c, %d; %r = fadd $f %p, %b" 'lrp '
    applies "%d = fsub $f %a, %b; %r = call $f @llvm.fmuladd(float %d, float %c, float %b)" 'lrp '
    applies "%u = fsub $f 1.0, %c; %p = fmul $f %c, %a; %q = fmul $f %u, %b; %r = fadd $f %p, %q" 'lrp '
    applies "%p = fmul $f %c, %b; %d = fsub $f %b, %p; %q = fmul $f %c, %a; %r = fsub $f %d, %q" 'lrp '
    applies "%d = fadd $f %a, %b; %p = fmul $f %c, %d; %r = fsub $f %p, %b" 'lrp '
    spares "%d = fadd $f %a, %b; %p = fmul $f %c, %d; %r = fadd $f %p, %b"
    spares "%u = fsub $f 1.0, %c; %p = fmul $f %c, 3.0; %q = fmul $f %u, %b; %r = fadd $f %p, %q"
    check skl
}

@test "pred-add: 0 times an infinity is NaN, and -0 + 0 is 0" {
    start_cases
    local gated='%p = fcmp olt float %c, 1.0; %g = uitofp i1 %p to float; %y = fmul FLAGS float %b, %g'
    given floats
    spares "${gated/FLAGS/}; %r = fadd float %a, %y"
    given exact
    gated=${gated/FLAGS/nnan ninf nsz}
    applies "$gated; %r = fadd nnan ninf nsz float %a, %y" '^\(f.*add '
    applies "$gated; %r = fsub nnan ninf nsz float %a, %y" '^\(f.*add '
    spares "$gated; %r = fsub nnan ninf nsz float %y, %a"
    spares "$gated; %s = fadd nnan ninf nsz float %a, %y; %r = fmul float %s, %y"
    check
}

@test "simple-add: -0 + 0 is 0" {
    start_cases
    local one='%p = fcmp olt float %b, %c; %y = select i1 %p, float 1.0, float 0.0'
    given floats
    spares "$one; %r = fadd float %a, %y"
    given numbers
    applies "$one; %r = fadd nsz float %a, %y" '^\(f.*add '
    applies '%p = fcmp olt float %b, %c; %m = sext i1 %p to i32; %bits = and i32 %m, u0x3F800000
        %y = bitcast i32 %bits to float; %r = fadd nsz float %y, %a' '^\(f.*add '
    check
}

@test "mad: both must allow contraction, and nothing else may need the product" {
    start_cases
    given floats
    spares '%p = fmul float %a, %b; %r = fadd contract float %p, %c'
    spares '%p = fmul contract float %a, %b; %r = fadd float %p, %c'
    spares '%p = fmul contract float %a, %b; %s = fadd contract float %p, %c; %r = fmul float %s, %p'
    given exact
    TOLERANCE=abs=0
    applies '%p = fmul contract float %a, %b; %r = fadd contract float %c, %p' 'mad .*:f'
    applies '%p = fmul contract float %a, %b; %r = fsub contract float %c, %p' 'mad .* -r'
    applies '%p = fmul contract float %a, %b; %r = fsub contract float %p, %c' 'mad .* -r'
    check
    through s2s match <k.bc | genpipe report >reports
    grep -q "{id: mad, at: 'case1, at fadd', why: contraction is off}" reports
    grep -q "{id: mad, at: 'case3, at fadd', why: the product has other uses}" reports
}

@test "--precise makes no float mad, lrp or pred-add" {
    cat >k.cl <<'END'
// launch: k global=2 float[]:2,3 float[]:5,7 float[]:0.5,-1 float[6] ==10.5,3.5,7,20,11,3
kernel void k(global float *as, global float *bs, global float *ts, global float *out)
{
    size_t i = get_global_id(0);
    float a = as[i], b = bs[i], t = ts[i];
    vstore3((float3)(a * b + t, t * (a - b) + b, a + b * (float)(t > 0)), i, out);
}
END
    export GENPIPE_DEVICE=skl
    genpipe cc --emit-llvm -cl-fast-relaxed-math k.cl -o k.bc
    through match emit <k.bc >fast.zebin
    through 'match --precise' emit <k.bc >k.zebin
    counted mad k fast.zebin
    counted lrp k fast.zebin
    for id in mad lrp pred-add; do left_alone $id k; done
    for binary in k.zebin fast.zebin; do on_gpu "$BUILD/tests/launch" --script k.cl $binary; done
}

@test "fma: is never split" {
    start_cases
    given floats
    applies '%r = call float @llvm.fma(float %a, float %b, float %c)' 'mad .*:f'
    check
}

@test "mad-int: a factor must fit 16 bits, and so must an immediate" {
    start_cases
    applies '%x = and i32 %a, 65535; %p = mul i32 %x, %b; %r = add i32 %p, %c' 'mad .*:uw'
    applies '%p = mul i32 %a, -77; %r = add i32 %c, %p' 'mad .*-77:w'
    applies '%p = shl i32 %a, 15; %r = add i32 %c, %p'
    spares '%p = mul i32 %a, %b; %r = add i32 %p, %c'
    spares '%p = mul i32 %a, 70000; %r = add i32 %p, %c'
    spares '%p = mul i32 %a, 77; %r = add i32 %p, 70000'
    spares '%x = sext i32 %a to i64; %y = sext i32 %c to i64; %p = mul i64 %x, 77; %s = add i64 %p, %y
        %h = lshr i64 %s, 32; %r = trunc i64 %h to i32'
    check tgllp dg2
}

@test "abs-neg: 0 - x and x < 0 ? -x : x differ from them at 0" {
    start_cases
    applies '%r = call i32 @llvm.abs(i32 %a, i1 false)' 'mov .*\(abs\)'
    applies '%p = icmp slt i32 %a, 0; %n = sub i32 0, %a; %r = select i1 %p, i32 %n, i32 %a' 'mov .*\(abs\)'
    given floats
    applies '%r = fneg float %a' 'mov .* -r'
    applies '%x = call float @llvm.fabs(float %a); %r = fneg float %x' 'mov .* -\(abs\)'
    spares '%r = fsub float 0.0, %a'
    spares '%p = fcmp olt float %a, 0.0; %n = fneg float %a; %r = select i1 %p, float %n, float %a'
    given numbers
    applies '%p = fcmp olt float %a, 0.0; %n = fneg float %a; %r = select nsz i1 %p, float %n, float %a' 'mov .*\(abs\)'
    check
}

@test "src-mod: an integer's negation wraps, so only a sum takes it" {
    start_cases
    applies '%x = call i32 @llvm.abs(i32 %a, i1 false); %r = sub i32 %b, %x' 'add.* -\(abs\)'
    spares '%n = sub i32 0, %a; %w = sext i32 %n to i64; %p = mul i64 %w, 2; %h = lshr i64 %p, 32; %r = trunc i64 %h to i32'
    spares '%n = sub i32 0, %a; %r = lshr i32 %n, 3'
    spares '%n = sub i32 0, %a; %r = call i32 @llvm.umin(i32 %n, i32 %b)'
    spares '%n = call i32 @llvm.abs(i32 %a, i1 false); %r = call i32 @llvm.smax(i32 %n, i32 %b)'
    given floats
    applies '%x = call float @llvm.fabs(float %a); %n = fneg float %b; %r = fmul float %x, %n' 'mul .*\(abs\).* -r'
    check
}

@test "min-max: of integers only" {
    start_cases
    applies '%p = icmp slt i32 %a, %b; %r = select i1 %p, i32 %a, i32 %b' 'sel .*\(lt\).*:d'
    applies '%p = icmp ule i32 %a, %b; %r = select i1 %p, i32 %b, i32 %a' 'sel .*\(ge\).*:ud'
    applies '%r = call i32 @llvm.smax(i32 %a, i32 %b)' 'sel .*\(ge\)'
    spares '%p = icmp slt i32 %a, %b; %r = select i1 %p, i32 %a, i32 %c'
    given floats
    spares '%p = fcmp olt float %a, %b; %r = select i1 %p, float %a, float %b'
    check
}

@test "cmp-select: one use, and no constant" {
    start_cases
    applies '%p = icmp ult i32 %a, %b; %r = select i1 %p, i32 %c, i32 %a' 'bfn.0xD8'
    spares '%p = icmp ult i32 %a, %b; %r = select i1 %p, i32 %c, i32 70000'
    spares '%p = icmp ult i32 %a, %b; %x = select i1 %p, i32 %c, i32 %a; %y = select i1 %p, i32 %b, i32 %c; %r = xor i32 %x, %y'
    check dg2
}

@test "select: keeps every bit, and takes modifiers" {
    start_cases
    given floats
    applies '%p = fcmp ugt float %a, %b; %n = fneg float %c; %r = select i1 %p, float %n, float %a' 'sel .* -r'
    check
}

@test "pred-select: only where the kept side is needed no further" {
    start_cases
    applies '%p = icmp slt i32 %c, 2; %x = add i32 %a, %b; %r = select i1 %p, i32 %x, i32 %a' '^\(f.*add '
    applies '%p = icmp slt i32 %c, 2; %x = xor i32 %a, %b; %y = lshr i32 %b, 3; %r = select i1 %p, i32 %y, i32 %x' '^\(f.*shr '
    applies '%p = icmp slt i32 %c, 2; %x = sub i32 %b, %a; %r = select i1 %p, i32 %a, i32 %x' '^\(~f.*add '
    spares '%p = icmp slt i32 %c, 2; %x = add i32 %a, %b; %s = select i1 %p, i32 %x, i32 %a; %r = xor i32 %s, %x'
    spares '%p = icmp slt i32 %c, 2; %x = add i32 %a, %b; %s = select i1 %p, i32 %x, i32 %a; %r = xor i32 %s, %a'
    check
}

# Folds the two halves of %w into %r.
halves='%h = lshr i64 %w, 32; %high = trunc i64 %h to i32; %low = trunc i64 %w to i32
    %turned = call i32 @llvm.bitreverse(i32 %high); %r = xor i32 %turned, %low'

@test "mul-wide: both factors are extended in the same way" {
    start_cases
    applies "%x = sext i32 %a to i64; %y = sext i32 %b to i64; %w = mul i64 %x, %y; $halves" 'mov .* acc0'
    applies "%x = zext i32 %a to i64; %w = mul i64 %x, 4000000007; $halves" 'mov .* acc0'
    spares '%x = zext i32 %a to i64; %y = zext i32 %b to i64; %w = mul i64 %x, %y; %h = lshr i64 %w, 32; %r = trunc i64 %h to i32'
    check
}

@test "half-native: only where the operands are halves, and rounding twice is allowed" {
    start_cases
    local in='%x = fptrunc float %a to half; %y = fptrunc float %b to half; %z = fptrunc float %c to half'
    local out='%r = fpext half %h to float' wide='%u = fpext half %x to float; %v = fpext half %y to float'
    given floats
    applies "$in; %h = fadd half %x, %y; $out" 'add .*:hf'
    applies "$in; %h = fsub half %x, %y; $out" 'add .* -r.*:hf'
    applies "$in; %h = fmul half %x, %y; $out" 'mul .*:hf'
    applies "$in; %h = fsub half 0xH83FF, %y; $out" 'add .*:hf'
    applies "$in; %h = fmul half %x, 0xH7BFF; $out" 'mul .*:hf'
    applies "$in; $wide; %n = fneg float %u; %p = fmul float %n, %v; %h = fptrunc float %p to half; $out" 'mul .* -r.*:hf'
    applies '%w = bitcast float %a to <2 x half>; %x = extractelement <2 x half> %w, i32 1
        %y = fptrunc float %b to half; %h = fadd half %x, %y; '"$out" 'add .*:hf'
    spares "$in; $wide; %p = fmul float %u, %c; %h = fptrunc float %p to half; $out"
    spares "$in; $wide; %p = fadd float %u, 2049.0; %h = fptrunc float %p to half; $out"
    spares "$in; $wide; %p = call float @llvm.fma(float %u, float %v, float %u); %h = fptrunc float %p to half; $out"
    given exact
    TOLERANCE=abs=0
    applies "$in; %p = fmul contract half %x, 2.0; %h = fsub contract half %z, %p; $out" '(mad|add) .* -r.*:hf'
    check
}

@test "pair: a low half that is used early is made early" {
    start_cases
    local wide='%ab = insertelement <2 x i32> splat (i32 7), i32 %a, i32 0; %x = bitcast <2 x i32> %ab to i64
        %c0 = insertelement <2 x i32> poison, i32 %b, i32 0; %bc = insertelement <2 x i32> %c0, i32 %c, i32 1
        %y = bitcast <2 x i32> %bc to i64'
    applies "$wide; %w = add i64 %x, %y; $halves" 'addc '
    applies "$wide; %w = sub i64 %x, %y; $halves" 'subb '
    spares '%low = add i32 %a, %b; %early = xor i32 %low, %c; %p = icmp ult i32 %low, %a; %m = sext i1 %p to i32
        %r = sub i32 %early, %m'
    check tgllp skl # add3 takes the carry on dg2
}

@test "add3: not where the inner sum is needed" {
    start_cases
    applies '%x = sub i32 %a, %b; %r = sub i32 %x, %c' 'add3 '
    applies '%x = add i32 %a, 70000; %r = add i32 %c, %x' 'add3 '
    spares '%x = add i32 %a, %b; %s = add i32 %x, %c; %r = xor i32 %s, %x'
    check dg2
}

@test "narrow-operand: words of either sign" {
    start_cases
    applies '%x = and i32 %a, 65535; %r = sub i32 %b, %x' ':uw'
    applies '%x = ashr i32 %a, 16; %r = mul i32 %x, %b' 'mul .*:w'
    applies '%s = shl i32 %a, 16; %x = ashr i32 %s, 16; %y = lshr i32 %b, 16; %r = add i32 %x, %y'
    spares '%x = and i32 %a, 131071; %r = mul i32 %b, %x'
    check
}

@test "subword-src: at a constant index" {
    start_cases
    applies '%v = bitcast i32 %a to <4 x i8>; %e = extractelement <4 x i8> %v, i32 2; %x = sext i8 %e to i32
        %r = xor i32 %x, %b' 'xor .*\.2<4;1,0>:b'
    spares '%s = lshr i32 %a, 3; %r = and i32 %s, 127'
    check
}

@test "shift-count: a count of 32 is 0" {
    start_cases
    applies '%n = and i32 %b, 31; %r = ashr i32 %a, %n'
    applies '%n = and i32 %b, 31; %r = shl i32 %a, %n'
    spares '%n = and i32 %b, 15; %r = lshr i32 %a, %n'
    check
}

@test "avg: not for a division, nor for a sum that wraps" {
    start_cases
    applies '%x = and i32 %a, 255; %y = lshr i32 %b, 1; %s = add i32 %x, 1; %t = add i32 %s, %y; %r = lshr i32 %t, 1' 'avg '
    applies '%x = ashr i32 %a, 1; %y = ashr i32 %b, 1; %s = add i32 %x, %y; %t = add i32 %s, 1; %r = ashr i32 %t, 1' 'avg '
    spares '%s = add i32 %a, %b; %t = add i32 %s, 1; %r = ashr i32 %t, 1'
    given small
    applies '%s = add nsw i32 %a, %b; %t = add nsw i32 %s, 1; %r = ashr i32 %t, 1' 'avg '
    spares '%s = add nsw i32 %a, %b; %t = add nsw i32 %s, 1; %r = sdiv i32 %t, 2'
    spares '%s = add nsw i32 %a, %b; %t = add nsw i32 %s, 1; %r = udiv i32 %t, 1'
    spares '%s = add nsw i32 %a, %b; %t = add nsw i32 %s, 1; %r = lshr i32 %t, 1'
    check
}

@test "rsqrt: where both may be approximate" {
    start_cases
    given positive
    TOLERANCE=ulp=2
    applies '%x = call afn float @llvm.sqrt(float %a); %r = fdiv afn float 1.0, %x' 'math.rsqt'
    check
}

@test "trap, a correctly rounded 1 / sqrt stays so, and exp2(0 * log2(0)) is NaN" {
    start_cases
    given floats
    spares '%x = call float @llvm.sqrt(float %a); %r = fdiv float 1.0, %x'
    spares '%z = fmul float %a, 0.0; %x = call float @llvm.fabs(float %z); %l = call afn float @llvm.log2(float %x)
        %p = fmul afn float %l, %x; %r = call afn float @llvm.exp2(float %p)'
    check
}

@test "pow: the base must be known not to be negative" {
    start_cases
    given positive
    TOLERANCE=rel=1e-5
    local power='%l = call afn float @llvm.log2(float %x); %p = fmul afn float %b, %l; %r = call FLAGS float @llvm.exp2(float %p)'
    applies "%x = call float @llvm.fabs(float %a); ${power/FLAGS/afn nnan}" 'math.pow'
    spares "%x = call float @llvm.fabs(float %a); ${power/FLAGS/afn}"
    spares "%x = fadd float %a, %c; ${power/FLAGS/afn nnan}"
    check skl
}

@test "cond-mod: the sign of a sum that may wrap is left to a comparison" {
    start_cases
    local pick='%r = select i1 %p, i32 %c, i32 5'
    applies "%x = and i32 %a, %b; %p = icmp slt i32 %x, 0; $pick" 'and .*\(lt\)f.* null'
    applies "%x = add i32 %a, %b; %p = icmp eq i32 %x, 0; $pick" 'add .*\(eq\)f.* null'
    spares "%x = add i32 %a, %b; %p = icmp slt i32 %x, 0; $pick"
    spares '%x = or i32 %a, %b; %p = icmp ne i32 %x, 0; %r = select i1 %p, i32 %x, i32 5'
    given floats
    applies '%x = fsub float %a, %b; %p = fcmp une float %x, 0.0; %r = select i1 %p, float %c, float 5.0' 'add .*\(ne\)f'
    applies '%x = fadd float %a, %b; %p = fcmp oge float %x, 0.0; %r = select i1 %p, float %c, float 5.0' 'add .*\(ge\)f'
    check
}

@test "cmp-sext: the comparison writes the mask" {
    start_cases
    applies '%p = icmp ugt i32 %a, %b; %r = sext i1 %p to i32' 'cmp .*\(gt\)f[0-9.]* r'
    spares '%p = icmp ugt i32 %a, %b; %r = zext i1 %p to i32'
    check
}

@test "bool-add: on either side of a sum, and taken from a difference" {
    start_cases
    given integers
    applies '%p = icmp ugt i32 %a, %b; %x = zext i1 %p to i32; %r = add i32 %x, %c' 'add .* -r'
    applies '%p = icmp ugt i32 %a, %b; %x = zext i1 %p to i32; %r = sub i32 %c, %x'
    spares '%p = icmp ugt i32 %a, %b; %x = zext i1 %p to i32; %r = sub i32 %x, %c'
    check
}

@test "bool-to-float: 1 or 0, but not -1" {
    start_cases
    given integers float
    applies '%p = icmp ugt i32 %a, %b; %x = zext i1 %p to i32; %r = sitofp i32 %x to float' 'and .* 1065353216:d'
    applies '%p = icmp ugt i32 %a, %b; %r = uitofp i1 %p to float'
    spares '%p = icmp ugt i32 %a, %b; %r = sitofp i1 %p to float'
    check
}

@test "bool-op: chains of any length, if a flag is all that is needed" {
    start_cases
    local tests='%p = icmp slt i32 %a, %b; %q = icmp ugt i32 %b, %c' pick='%r = select i1 %t, i32 %c, i32 5'
    applies "$tests; %t = and i1 %p, %q; $pick" '^\(f.*cmp '
    applies "$tests; %t = select i1 %p, i1 true, i1 %q; $pick" '^\(~f.*cmp '
    applies "$tests; %s = or i1 %p, %q; %x = and i32 %a, %c; %z = icmp eq i32 %x, 0; %t = and i1 %s, %z; $pick" '^\(f.*and '
    spares "$tests; %t = and i1 %p, %q; %r = sext i1 %t to i32"
    spares "$tests; %t = and i1 %p, %q; %x = select i1 %p, i32 %a, i32 9; %y = select i1 %t, i32 %c, i32 5; %r = xor i32 %x, %y"
    check
}

@test "bfn: at most three inputs" {
    start_cases
    applies '%x = and i32 %a, %b; %n = xor i32 %a, -1; %y = and i32 %n, %c; %r = or i32 %x, %y' 'bfn.0x'
    spares '%x = and i32 %a, %b; %y = or i32 %x, %c; %r = mul i32 %x, %y'
    check dg2
}

@test "not-mod: of a dword" {
    start_cases
    applies '%n = xor i32 %a, -1; %r = and i32 %n, %b' 'and .* ~r'
    applies '%n = xor i32 %a, -1; %r = add i32 %n, %b' 'not '
    spares '%p = icmp eq i32 %a, %b; %n = xor i1 %p, true; %r = zext i1 %n to i32'
    check
}

@test "rotate: both inputs are the same" {
    start_cases
    applies '%r = call i32 @llvm.fshl(i32 %a, i32 %a, i32 %b)' 'rol '
    applies '%r = call i32 @llvm.fshr(i32 %a, i32 %a, i32 %b)' 'ror '
    spares '%r = call i32 @llvm.fshr(i32 %a, i32 %c, i32 %b)'
    check tgllp dg2
}

@test "canonicalize: a load has flushed nothing" {
    start_cases
    given floats
    applies '%x = fadd float %a, %b; %r = call float @llvm.canonicalize(float %x)'
    spares '%r = call float @llvm.canonicalize(float %a)'
    check
    echo 'kernel void k(global float *x) { *x = __builtin_canonicalizef(*x); }' >k.cl
    with_ours "$BUILD/tests/launch" --options -cl-denorms-are-zero k.cl 'k float[]:0x1p-140 ==0'
}

@test "bitcast-src: the low half of a negated float does not change" {
    start_cases
    given floats i32
    applies '%x = fadd float %a, 1.0; %p = fcmp ord float %x, %x; %y = select i1 %p, float %x, float 2.0
        %bits = bitcast float %y to i32; %r = lshr i32 %bits, 23'
    applies '%n = fneg float %a; %v = bitcast float %n to <2 x i16>; %e = extractelement <2 x i16> %v, i32 0; %r = zext i16 %e to i32'
    check
}

@test "struct-extract: a field is the register that the load has filled" {
    start_cases
    applies '%x = mul i32 %a, %b; %y = zext i32 %x to i64; %z = zext i32 %c to i64; %w = mul i64 %y, %z; '"$halves"
    check
}

@test "single: whatever has no other form" {
    start_cases
    applies '%x = call i32 @llvm.ctpop(i32 %a); %r = or i32 %x, %b' 'cbit '
    check
}

# Kernels of sub-groups of eight, with stated results.

# lanes_apply KERNEL...: the test's rewrite is counted in these kernels of k.cl and in no other, on
# the devices of ON, and the launches give their stated results on all, with or without match.
lanes_apply() {
    local id=${BATS_TEST_DESCRIPTION%%:*} kernel
    cat - <<'END' k.in >k.cl
#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel void
#define ITEM get_global_id(0)
#define LANE get_sub_group_local_id()
END
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        genpipe cc k.cl -o k.zebin
        for kernel in $(kernels_of k.zebin); do
            if [[ " $* " == *" $kernel "* && " ${ON:-$device} " == *" $device "* ]]; then
                counted "$id" "$kernel"
            else
                left_alone "$id" "$kernel"
            fi
        done
        genpipe cc --emit-llvm k.cl -o - | genpipe emit >plain.zebin
        for binary in k.zebin plain.zebin; do on_gpu "$BUILD/tests/launch" --script k.cl $binary; done
    done
}

@test "shuffle-region: a variable shift is no region" {
    cat >k.in <<'END'
// define: ramp global=8 local=8 int[8]:ramp(10,1)
// launch: next $ramp ==11,12,13,14,15,16,17,0
KERNEL next(global int *x) { int y = intel_sub_group_shuffle(x[ITEM], LANE + 1); x[ITEM] = LANE < 7 ? y : 0; }
// launch: odd $ramp ==11,13,15,17,0,0,0,0
KERNEL odd(global int *x) { int y = intel_sub_group_shuffle(x[ITEM], (LANE << 1) + 1); x[ITEM] = LANE < 4 ? y : 0; }
// launch: shifted $ramp ==10,12,14,16,0,0,0,0 int:1
KERNEL shifted(global int *x, int n) { int y = intel_sub_group_shuffle(x[ITEM], LANE << n); x[ITEM] = LANE < 4 ? y : 0; }
// launch: far $ramp ==10,14,0,0,0,0,0,0
KERNEL far(global int *x) { int y = intel_sub_group_shuffle(x[ITEM], LANE << 2); x[ITEM] = LANE < 2 ? y : 0; }
END
    lanes_apply next odd
}

@test "broadcast: the low half of a negated float does not change" {
    cat >k.in <<'END'
// launch: fixed global=16 local=16 int[16]:ramp ==3,3,3,3,3,3,3,3,11,11,11,11,11,11,11,11
KERNEL fixed(global int *x) { x[ITEM] = sub_group_broadcast(x[ITEM], 3); }
// launch: given global=8 local=8 int[8]:ramp ==6 int:6
KERNEL given(global int *x, int lane) { x[ITEM] = sub_group_broadcast(x[ITEM], lane); }
// launch: low global=8 local=8 uint[8]:ramp(0x3F801230,1) ==0x1232
KERNEL low(global uint *x) { x[ITEM] = sub_group_broadcast((uint)as_ushort2(-as_float(x[ITEM])).x, 2); }
// launch: mirrored global=8 local=8 int[8]:ramp ==ramp(7,-1)
KERNEL mirrored(global int *x) { x[ITEM] = intel_sub_group_shuffle(x[ITEM], 7 - LANE); }
END
    lanes_apply fixed given low
}

@test "dp4a-broadcast: the bytes must be in order, and of one lane" {
    cat >k.in <<'END'
#define BYTE(name, lane) (uchar)sub_group_broadcast((uint)v.name, lane)
#define DOT(...) uchar4 v = as_uchar4(x[ITEM]); x[ITEM] = dot((uchar4)(__VA_ARGS__), (uchar4)(1, 10, 100, 200))
// define: bytes global=8 local=8 uint[8]:ramp(0x04030201,0x01000000)
// launch: ordered $bytes ==1121
KERNEL ordered(global uint *x) { DOT(BYTE(x, 0), BYTE(y, 0), BYTE(z, 0), BYTE(w, 0)); }
// launch: reversed $bytes ==434
KERNEL reversed(global uint *x) { DOT(BYTE(w, 0), BYTE(z, 0), BYTE(y, 0), BYTE(x, 0)); }
// launch: mixed $bytes ==1321
KERNEL mixed(global uint *x) { DOT(BYTE(x, 0), BYTE(y, 0), BYTE(z, 0), BYTE(w, 1)); }
END
    ON='tgllp dg2' lanes_apply ordered
}

@test "dpas-broadcast: each of the eight lanes, and none that varies" {
    cat >k.in <<'END'
#define ROW(lane) int a = as[ITEM], sum = LANE; \
    _Pragma("unroll") for (int k = 0; k < 8; k++) \
        sum += dot_4x8packed_su_int(sub_group_broadcast(a, lane), bs[8 * k + ITEM]); \
    as[ITEM] = sum
// define: row global=8 local=8 uint[8]:ramp(0xFF000000,1)
// launch: whole $row ==ramp(1000,29) uint[64]:ramp(0x0F000000,1)
KERNEL whole(global int *as, global uint *bs) { ROW(k); }
// launch: twice $row ==ramp(296,13) uint[64]:ramp(0x0F000000,1)
KERNEL twice(global int *as, global uint *bs) { ROW(k & 3); }
// launch: variable $row ==ramp(1000,29) uint[64]:ramp(0x0F000000,1) int:0
KERNEL variable(global int *as, global uint *bs, int n) { ROW(k + n); }
END
    ON=dg2 lanes_apply whole
}

@test "sat-int: a dot product saturates its own sum, if the signs agree" {
    cat >k.in <<'END'
// launch: same global=2 int[]:0x7FFFFFF0,5 ==0x7FFFFFFF,10
KERNEL same(global int *x) { x[ITEM] = add_sat(dot_4x8packed_ss_int(x[ITEM], 0x7F000001), x[ITEM]); }
END
    lanes_apply same
    genpipe cc -S k.cl -o k.s
    run ! grep 'add .*(sat)' k.s
}

@test "simd-const: with or without a required size" {
    cat >k.in <<'END'
// launch: fixed global=1 int[1] ==29
KERNEL fixed(global int *x) { *x = 4 * get_max_sub_group_size() - 3; }
// launch: chosen global=64 local=64 int[1] ==1
kernel void chosen(global int *x) { *x = 4 * get_max_sub_group_size() - 3 == 4 * sub_group_reduce_max(LANE) + 1; }
// launch: scaled global=64 local=64 int[1] ==1 int:3
kernel void scaled(global int *x, int n) { *x = n * get_max_sub_group_size() == sub_group_reduce_add(n); }
END
    lanes_apply fixed chosen
}

@test "uniform-bool: not where the lanes differ" {
    cat >k.in <<'END'
// launch: same global=2 int[2] ==5 int:5 int:9
kernel void same(global int *x, int a, int b) { x[ITEM] = a > 2 && b > 3 ? a : 2 * b; }
// launch: differs global=2 int[]:1,7 ==18,7 int:9
kernel void differs(global int *x, int b) { x[ITEM] = x[ITEM] > 2 ? x[ITEM] : 2 * b; }
END
    lanes_apply same
    genpipe cc -S k.cl -o - | grep -q -E '^\(W&~?f.*sel \(1\|'
}

@test "mem-address: an address is made again after a loop" {
    cat >k.in <<'END'
// launch: after global=2 int[]:1,2,3,4 ==1,16,3,32 int:3
kernel void after(global int *x, int n)
{
    volatile global int *own = x + 2 * ITEM;
    int y = own[1];
    for (int i = 0; i < n; i++)
        y += y + *own - *own;
    own[1] = y;
}
// launch: straight global=2 int[]:1,2,3,4 ==1,3,3,5
kernel void straight(global int *x) { x[2 * ITEM + 1]++; }
END
    lanes_apply after
}

@test "block-address: the same for a block" {
    cat >k.in <<'END'
uint start(uint) __asm("gen.buffer_offset.ii") __attribute__((const));
uint block(uint, uint, uint, uint) __asm("gen.block_load.iiiii");
// launch: after global=8 local=8 uint[16]:1 ==1,1,1,1,1,1,1,1,4,4,4,4,4,4,4,4 int:3
KERNEL after(global uint *x, int n)
{
    uint y = block(256, 4, start(0) + 32, 0);
    for (int i = 0; i < n; i++)
        y += intel_sub_group_block_read(x);
    intel_sub_group_block_write(x + 8, y + block(256, 4, start(0) + 32, 0) - 1);
}
// launch: straight global=8 local=8 uint[16]:1 ==1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2
KERNEL straight(global uint *x) { intel_sub_group_block_write(x + 8, intel_sub_group_block_read(x) + 1); }
END
    lanes_apply after
}

@test "unmasked: a region reads lanes that have not taken its branch" {
    cat >k.in <<'END'
void unmasked(int starts) __asm("gen.unmasked.vi");
// launch: all global=8 local=8 int[8]:ramp ==0,84,-2,84,-4,84,-6,84
KERNEL all(global int *x)
{
    int own = x[ITEM];
    x[ITEM] = -own;
    if (LANE & 1) {
        unmasked(1);
        int sum = sub_group_reduce_add(3 * own);
        unmasked(0);
        x[ITEM] = sum;
    }
}
END
    lanes_apply all
    sed 's/3 \* own/x[ITEM + 1]/' k.cl >loads.cl
    run -1 genpipe cc loads.cl -o k.zebin
    [[ $output == *'loads.cl:12:'*': error: an unmasked region needs a value that only some lanes load'* ]]
}
