# lower's rewrites, on edge values, against lli or PoCL.
# shellcheck disable=SC2030,SC2031 # each test sets its own device

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites
load lli
load sources

# all_counted ID...: in the kernel of computes_as_lli.
all_counted() {
    for id; do counted "$id" items || return; done
}

none_counted() {
    for id; do left_alone "$id" items || return; done
}

# for_types TYPE:A:B...: stdin once for each, with T, A and B replaced, and # a suffix for names.
for_types() {
    local text type a b
    text=$(cat)
    for case; do
        IFS=: read -r type a b <<<"$case"
        sed -E "s/\bT\b/$type/g; s/\bA\b/%$a/g; s/\bB\b/%$b/g; s/#/.$a/g" <<<"$text"
    done
}

INTEGERS=(i8:a8:b8 i16:a16:b16 i32:a32:b32 i64:a64:b64)

@test "struct-phi, extractvalue, struct-insert: fields are values of their own" {
    computes_as_lli <<'END'
  %inner = insertvalue {{i32, i32}, float, i64} zeroinitializer, i32 %a32, 0, 0
  %first = insertvalue {{i32, i32}, float, i64} %inner, i64 %a64, 2
  br i1 %p, label %other, label %joined
other:
  %second = insertvalue {{i32, i32}, float, i64} %first, float %x, 1
  br label %joined
joined:
  %whole = phi {{i32, i32}, float, i64} [%first, %0], [%second, %other]
  = float: extractvalue {{i32, i32}, float, i64} %whole, 1
  = i64: extractvalue {{i32, i32}, float, i64} %whole, 2
  = i32: extractvalue {{i32, i32}, float, i64} %whole, 0, 0
END
    all_counted struct-phi extractvalue struct-insert
}

@test "trap, an insertion at 0,1 does not answer a read of 0,0" {
    computes_as_lli <<'END'
  %one = insertvalue {{i32, i32}, i32} zeroinitializer, i32 %a32, 0, 0
  %two = insertvalue {{i32, i32}, i32} %one, i32 %b32, 0, 1
  = i32: extractvalue {{i32, i32}, i32} %two, 0, 0
  %pair = extractvalue {{i32, i32}, i32} %two, 0
  %moved = insertvalue {i32, {i32, i32}} {i32 5, {i32, i32} zeroinitializer}, {i32, i32} %pair, 1
  = i32: extractvalue {i32, {i32, i32}} %moved, 1, 0
END
}

@test "insert-element, extract-element, index-add-sink: at constant and variable indices" {
    computes_as_lli <<'END'
  %low = and i32 %i, 1
  %next = add i32 %low, 2
  %high = or disjoint i32 %low, 2
  %byte = trunc i32 %low to i8
  %below = sub i8 %byte, 2
  %wrapped = add i8 %below, 3
  = i32: extractelement <4 x i32> %v32, i32 %next
  = i8: extractelement <4 x i8> %v8, i8 %wrapped
  = <4 x float>: insertelement <4 x float> %vx, float %y, i32 %high
  = <1 x i64>: insertelement <1 x i64> poison, i64 %a64, i32 0
END
    all_counted insert-element extract-element
    counted index-add-sink items
    [ "$(count_of index-add-sink items)" -eq 3 ]
    computes_as_lli <<'END'
  %low = and i32 %i, 3
  %high = or i32 %low, 2
  = i32: extractelement <4 x i32> %v32, i32 %high
END
    none_counted index-add-sink bool-element
}

@test "trap, an index out of range overwrites nothing" {
    cat >k.cl <<'END'
// launch: k uint[]:4,5,8,32,-1,0x10000,0x10001,1 int4[8]:ramp int4[8]:7 ==7
kernel void k(global uint *index, global int4 *vectors, global int4 *others)
{
    for (int i = 0; i < 8; i++) {
        int4 neighbour = others[i], vector = vectors[i];
        vector[index[i]] = -1;
        vectors[i] = vector;
        ((volatile global int4 *)others)[i] = neighbour;
    }
}
END
    with_ours "$BUILD/tests/launch" k.cl
}

@test "shuffle-splat, shuffle-select, shuffle-move: each kind of shuffle" {
    computes_as_lli <<<'= <4 x i32>: shufflevector <4 x i32> %v32, <4 x i32> poison, <4 x i32> splat (i32 2)'
    all_counted shuffle-splat
    none_counted shuffle-select shuffle-move bool-splat
    computes_as_lli <<<'= <4 x i8>: shufflevector <4 x i8> %v8, <4 x i8> %w8, <4 x i32> <i32 0, i32 5, i32 2, i32 7>'
    all_counted shuffle-select
    none_counted shuffle-splat shuffle-move
    computes_as_lli <<'END'
  %partly = shufflevector <4 x i8> %v8, <4 x i8> <i8 1, i8 poison, i8 3, i8 4>, <4 x i32> <i32 6, i32 poison, i32 1, i32 0>
  = <4 x i8>: insertelement <4 x i8> %partly, i8 %a8, i32 1
  = <3 x float>: shufflevector <4 x float> %vx, <4 x float> %vy, <3 x i32> <i32 1, i32 4, i32 7>
END
    all_counted shuffle-move
    none_counted shuffle-splat shuffle-select bool-shuffle
}

@test "bool-element, bool-splat, bool-shuffle, bool-bitcast, bool-select-branch: vectors of booleans" {
    computes_as_lli <<'END'
  %less = icmp slt <4 x i32> %v32, %w32
  %lane = and i32 %i, 3
  %one = extractelement <4 x i1> %less, i32 %lane
  = i32: zext i1 %one to i32
  %changed = insertelement <4 x i1> %less, i1 %p, i32 %lane
  = <4 x i8>: sext <4 x i1> %changed to <4 x i8>
  %splat = shufflevector <4 x i1> %changed, <4 x i1> poison, <8 x i32> splat (i32 1)
  = <8 x i16>: sext <8 x i1> %splat to <8 x i16>
  %mixed = shufflevector <4 x i1> %less, <4 x i1> %changed, <8 x i32> <i32 7, i32 0, i32 5, i32 2, i32 4, i32 4, i32 1, i32 6>
  = <1 x i8>: bitcast <8 x i1> %mixed to <1 x i8>
  %bits = bitcast <4 x i8> %v8 to <32 x i1>
  = <32 x i8>: zext <32 x i1> %bits to <32 x i8>
  %chosen = select i1 %q, <4 x i1> %less, <4 x i1> %changed
  = <4 x i32>: zext <4 x i1> %chosen to <4 x i32>
END
    all_counted bool-element bool-splat bool-shuffle bool-bitcast bool-select-branch
    none_counted bool-select
}

@test "bool-select: becomes logic, and the side that is not taken may be poison" {
    computes_as_lli s2s lower 'opt -O2' match emit <<'END'
  %shifted = shl i32 1, %c32
  %poisoned = icmp ugt i32 %shifted, 2
  %safe = select i1 %s, i1 %poisoned, i1 false
  = i8: zext i1 %safe to i8
END
    local arms n=0
    for arms in '%q, i1 false' 'true, i1 %q' 'false, i1 %q' '%q, i1 true' '%q, i1 %s'; do
        echo "%t$((++n)) = select i1 %p, i1 $arms"
        echo "= i8: zext i1 %t$n to i8"
    done | cat - <(
        cat <<'END'
  %less = icmp slt <4 x i32> %v32, %w32
  %odd = trunc <4 x i8> %v8 to <4 x i1>
  %other = trunc <4 x i8> %w8 to <4 x i1>
  %each = select <4 x i1> %less, <4 x i1> %odd, <4 x i1> %other
  = <4 x i8>: zext <4 x i1> %each to <4 x i8>
END
    ) | computes_as_lli
    all_counted bool-select
    none_counted bool-select-branch
}

@test "trunc, trunc-bool, trunc-ext, ext-trunc: truncations" {
    computes_as_lli <<'END'
  = i8: trunc i64 %a64 to i8
  = <4 x i16>: trunc <4 x i32> %v32 to <4 x i16>
  %odd = trunc i32 %a32 to i1
  = i32: select i1 %odd, i32 %b32, i32 7
  %bit = and i32 %b32, 1
  %set = trunc nuw i32 %bit to i1
  = i32: select i1 %set, i32 %a32, i32 7
  %wide = sext i16 %a16 to i64
  = i16: trunc i64 %wide to i16
  %short = trunc nsw i64 %wide to i24
  = i32: sext i24 %short to i32
  %high = lshr i32 %a32, 24
  %byte = trunc nuw i32 %high to i8
  = i64: zext nneg i32 %high to i64
  = i64: zext i8 %byte to i64
END
    all_counted trunc trunc-bool trunc-ext ext-trunc
    computes_as_lli <<'END'
  %wide = sext i8 %a8 to i64
  = i16: trunc i64 %wide to i16
  %high = lshr i32 %a32, 24
  %byte = trunc nuw i32 %high to i8
  = i32: sext i8 %byte to i32
END
    none_counted trunc-ext ext-trunc trunc-bool
}

@test "trap, i33 truncates to i32, and summed loops multiply in i33 and i65" {
    computes_as_lli <<'END'
  %a33 = zext i32 %a32 to i33
  %b33 = sext i32 %b32 to i33
  %product = mul i33 %a33, %b33
  %halved = lshr i33 %product, 1
  = i32: trunc i33 %halved to i32
  %a65 = zext i64 %a64 to i65
  %b65 = sext i64 %b64 to i65
  %wide = mul i65 %a65, %b65
  %half = lshr i65 %wide, 1
  = i64: trunc i65 %half to i64
END
}

@test "bool-ext: a boolean becomes a number, and as a signed one true is -1.0 (a trap)" {
    computes_as_lli <<'END'
  = float: sitofp i1 %p to float
  = float: uitofp i1 %p to float
  = half: sitofp i1 %p to half
  = i64: sext i1 %p to i64
  = i16: zext i1 %q to i16
END
    [ "$(count_of bool-ext items)" -eq 5 ]
    all_counted bool-ext
}

@test "shl-shr: a shift up and down is an extension" {
    computes_as_lli <<'END'
  %up = shl i64 %a64, 48
  = i64: ashr i64 %up, 48
  = i64: lshr i64 %up, 48
  %bytes = shl <4 x i32> %v32, splat (i32 24)
  = <4 x i32>: ashr <4 x i32> %bytes, splat (i32 24)
END
    all_counted shl-shr
    computes_as_lli <<'END'
  %up = shl i32 %a32, 20
  = i32: ashr i32 %up, 20
  = i32: lshr i32 %up, 16
END
    none_counted shl-shr
}

byte_operations() {
    echo '%divisor = select <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i8> splat (i8 3), <4 x i8> splat (i8 -5)'
    echo '%count = and <4 x i8> %w8, splat (i8 7)'
    for case in {add,sub,mul,and,xor}:w8 {shl,lshr,ashr}:count {udiv,sdiv,urem,srem}:divisor; do
        echo "%${case%:*} = ${case%:*} <4 x i8> %v8, %${case#*:}"
        echo "= <4 x i32>: zext <4 x i8> %${case%:*} to <4 x i32>"
    done
    cat <<'END'
  %less = icmp slt <4 x i8> %v8, %w8
  %least = select <4 x i1> %less, <4 x i8> %v8, <4 x i8> %w8
  = <4 x i32>: zext <4 x i8> %least to <4 x i32>
  %above = icmp ugt <4 x i8> %v8, %w8
  = <4 x i8>: sext <4 x i1> %above to <4 x i8>
END
}

@test "byte-widen: operations on bytes, where -7 % 3 is -1 (a trap)" {
    byte_operations | computes_as_lli
    all_counted byte-widen
    byte_operations | grep -E '%(count|and|lshr)\b' | grep -v -E 'shl|ashr' >few
    computes_as_lli <few
    local widened
    widened=$(figure instructions items <k.zebin)
    computes_as_lli s2s 'match --disable=byte-widen' emit <few
    none_counted byte-widen
    [ "$widened" -lt "$(figure instructions items <k.zebin)" ]
    computes_as_lli <<'END'
  = <4 x i8>: mul <4 x i8> %v8, %w8
  %sum = add <4 x i8> %v8, %w8
  = <4 x i16>: zext <4 x i8> %sum to <4 x i16>
  br label %next
next:
  = <4 x i8>: phi <4 x i8> [%sum, %0]
END
    none_counted byte-widen
}

@test "shl32: a zero and a dword are a shifted long" {
    computes_as_lli <<'END'
  %pair = insertelement <2 x i32> zeroinitializer, i32 %a32, i32 1
  = i64: bitcast <2 x i32> %pair to i64
END
    all_counted shl32
    computes_as_lli <<'END'
  %pair = insertelement <2 x i32> zeroinitializer, i32 %a32, i32 0
  = i64: bitcast <2 x i32> %pair to i64
END
    none_counted shl32
}

@test "mul64, shift64: 64-bit products and shifts" {
    for device in tgllp skl; do
        GENPIPE_DEVICE=$device computes_as_lli <<'END'
  = i64: mul i64 %a64, %b64
  %count = and i64 %b64, 63
  = i64: shl i64 %a64, %count
  = i64: ashr i64 %a64, %count
END
        all_counted mul64
        [[ $device == skl ]] || none_counted shift64
    done
    all_counted shift64
}

divisions() {
    for_types "$@" <<'END'
  %zero# = icmp eq T B, 0
  %minus# = icmp eq T B, -1
  %unsigned# = select i1 %zero#, T 5, T B
  %signed# = select i1 %minus#, T -3, T %unsigned#
  = T: udiv T A, %unsigned#
  = T: urem T A, %unsigned#
  = T: sdiv T A, %signed#
  = T: srem T A, %signed#
END
}

@test "div32, div64, divide-constant: division" {
    divisions "${INTEGERS[@]}" | GENPIPE_DEVICE=dg2 computes_as_lli
    all_counted div32 div64
    none_counted divide-constant
    genpipe report k.zebin | grep -q "{id: divide-constant, at: 'items, at urem', why: .*not a constant"
    for divisor in 1 2 3 7 641 2147483647; do
        for operation in udiv sdiv urem srem; do echo "= i32: $operation i32 %a32, $divisor"; done
    done | computes_as_lli
    all_counted divide-constant
    none_counted div32 div64
}

@test "division beyond 64 bits" {
    {
        cat <<'END'
  %a.wide = sext i64 %a64 to i128
  %b.wide = sext i64 %b64 to i128
  %a128 = mul i128 %a.wide, u0x10000000000000001
  %b128 = mul i128 %b.wide, %b.wide
  %a65 = trunc i128 %a128 to i65
  %b65 = trunc i128 %b.wide to i65
END
        divisions i128:a128:b128
        divisions i65:a65:b65 | sed -E 's/= i65: (....) (.*)/%\1 = \1 \2\n= i128: zext i65 %\1 to i128/'
    } | computes_as_lli
}

@test "convert64: conversions between reals and wide integers" {
    for case in tgllp:float:x skl:double:dx; do
        IFS=: read -r device real value <<<"$case"
        for_types "$real:$value:" <<'END' | GENPIPE_DEVICE=$device computes_as_lli
  = i64: call i64 @llvm.fptosi.sat(T A)
  = i64: call i64 @llvm.fptoui.sat(T A)
  = T: sitofp i64 %a64 to T
  = T: uitofp i64 %a64 to T
  %large = fmul T A, 0x4400000000000000
  = i128: call i128 @llvm.fptosi.sat(T %large)
  = i128: call i128 @llvm.fptoui.sat(T A)
  %odd = call i72 @llvm.fptosi.sat(T A)
  = i128: sext i72 %odd to i128
  %a.wide = sext i64 %a64 to i128
  %b.wide = zext i64 %b64 to i128
  %high = shl i128 %a.wide, 64
  %both = or i128 %high, %b.wide
  = T: sitofp i128 %both to T
  = T: uitofp i128 %both to T
  %short = trunc i128 %both to i70
  = T: sitofp i70 %short to T
  %far = zext i128 %both to i160
  %less = lshr i160 %far, 9
  = T: uitofp i160 %less to T
END
        all_counted convert64
    done
}

@test "abs, ctpop, ctlz, cttz, bitreverse, bswap: bit operations, of which the 64-bit ones are traps" {
    {
        for_types "${INTEGERS[@]}" <<'END'
  = T: call T @llvm.abs(T A, i1 false)
  = T: call T @llvm.ctpop(T A)
  = T: call T @llvm.ctlz(T A, i1 false)
  = T: call T @llvm.cttz(T A, i1 false)
  = T: call T @llvm.bitreverse(T A)
END
        for_types "${INTEGERS[@]:1}" <<<'= T: call T @llvm.bswap(T A)'
        echo '= <4 x i8>: call <4 x i8> @llvm.cttz(<4 x i8> %v8, i1 false)'
    } | computes_as_lli
    all_counted abs ctpop ctlz cttz bitreverse bswap
}

# intrin expands the funnel shifts that it sees, so some of these claim that it has run.
@test "rotate, funnel-shift: funnel shifts that reach lower" {
    for_types i16:a16:b16 i32:a32:b32 >rotations <<'END'
  = T: call T @llvm.fshl(T A, T A, T B)
  = T: call T @llvm.fshr(T A, T A, T B)
END
    computes_as_lli <rotations
    all_counted rotate
    none_counted funnel-shift
    ALSO_DONE=intrin GENPIPE_DEVICE=skl computes_as_lli <rotations
    all_counted funnel-shift
    none_counted rotate
    for_types "${INTEGERS[@]}" <<'END' | ALSO_DONE=intrin computes_as_lli
  = T: call T @llvm.fshl(T A, T 2, T B)
  = T: call T @llvm.fshr(T 1, T A, T B)
END
    all_counted funnel-shift
    none_counted rotate
}

@test "uadd-overflow: each operation that reports overflow" {
    for operation in {u,s}{add,sub,mul}; do
        for_types "${INTEGERS[@]}" <<END
  %$operation# = call {T, i1} @llvm.$operation.with.overflow(T A, T B)
  = T: extractvalue {T, i1} %$operation#, 0
  %$operation.flag# = extractvalue {T, i1} %$operation#, 1
  = i8: zext i1 %$operation.flag# to i8
END
    done | computes_as_lli
    all_counted uadd-overflow
}

@test "uadd-sat, usub-sat: saturation, where 0xFFFFFFFF - 1 is a trap" {
    for operation in {u,s}{add,sub}.sat {u,s}{min,max}; do
        for_types "${INTEGERS[@]}" <<<"= T: call T @llvm.$operation(T A, T B)"
    done | cat - <(for_types "${INTEGERS[@]}" <<'END'
  %count# = and T B, 7
  = T: call T @llvm.ushl.sat(T A, T %count#)
  = T: call T @llvm.sshl.sat(T A, T %count#)
  = i8: call i8 @llvm.scmp(T A, T B)
  = i8: call i8 @llvm.ucmp(T A, T B)
END
    ) | computes_as_lli
    all_counted uadd-sat usub-sat
}

@test "reduce, reduce-ordered: reductions, of which only some may be a tree" {
    {
        echo '%seven = shufflevector <4 x i32> %v32, <4 x i32> %w32, <7 x i32> <i32 0, i32 1, i32 2, i32 3, i32 5, i32 6, i32 7>'
        for operation in add mul and or xor {s,u}{min,max}; do
            echo "= i32: call i32 @llvm.vector.reduce.$operation(<7 x i32> %seven)"
        done
        echo '%away = fadd <4 x float> %vx, <float 3.0, float 0.5, float 0.0, float 0.0>'
        for operation in fmin fmax fminimum fmaximum; do
            echo "= float: call float @llvm.vector.reduce.$operation(<4 x float> %away)"
        done
        cat <<'END'
  %digits = and <4 x i8> %v8, splat (i8 15)
  %exact = uitofp nneg <4 x i8> %digits to <4 x float>
  = float: call reassoc float @llvm.vector.reduce.fadd(float 0.5, <4 x float> %exact)
  = float: call reassoc float @llvm.vector.reduce.fmul(float -2.0, <4 x float> %exact)
END
    } | computes_as_lli
    all_counted reduce
    none_counted reduce-ordered
    computes_as_lli <<'END'
  = float: call float @llvm.vector.reduce.fadd(float %y, <4 x float> %vx)
  = float: call float @llvm.vector.reduce.fmul(float %y, <4 x float> %vx)
END
    all_counted reduce-ordered
    none_counted reduce
}

comparisons() {
    for predicate; do
        echo "%$predicate# = fcmp $predicate T A, B"
        echo "= i8: zext i1 %$predicate# to i8"
    done
}

@test "fcmp-ord, fcmp-uno, fcmp-one, fcmp-ueq, fcmp-unordered: comparisons that the hardware lacks" {
    comparisons ord uno one ueq ult ule ugt uge true false |
        for_types float:x:y half:hx:hy double:dx:dy | GENPIPE_DEVICE=skl computes_as_lli
    all_counted fcmp-{ord,uno,one,ueq,unordered}
    comparisons oeq une olt ole ogt oge | for_types float:x:y half:hx:hy | computes_as_lli
    none_counted fcmp-{ord,uno,one,ueq,unordered}
}

@test "round, copysign: exact functions of floats, halves and doubles" {
    {
        for function in floor ceil trunc rint nearbyint roundeven round fabs; do
            echo "= T: call T @llvm.$function(T A)"
        done
        cat <<'END'
  = T: call T @llvm.copysign(T A, T B)
  = T: call T @llvm.minimum(T A, T B)
  = T: call T @llvm.maximumnum(T A, T B)
  %scaled# = call {T, i32} @llvm.frexp(T A)
  = T: extractvalue {T, i32} %scaled#, 0
  %exponent# = extractvalue {T, i32} %scaled#, 1
  %finite# = call i1 @llvm.is.fpclass(T A, i32 504)
  = i32: select i1 %finite#, i32 %exponent#, i32 0
  = T: call T @llvm.ldexp(T A, i32 %b32)
  %far# = mul i32 %index.b, -11
  = T: call T @llvm.ldexp(T A, i32 %far#)
END
    } | for_types float:x:y half:hx:hy double:dx:dy | GENPIPE_DEVICE=skl computes_as_lli
    all_counted round copysign
    for_types float:x:y double:dx:dy <<'END' | GENPIPE_DEVICE=skl computes_as_lli
  %parts# = call {T, T} @llvm.modf(T A)
  = T: extractvalue {T, T} %parts#, 0
  = T: extractvalue {T, T} %parts#, 1
END
}

@test "every kind of test for a class of reals" {
    for mask in 0 1 2 3 96 144 207 264 408 504 516 519 615 639 667 759 927 960 1019 1023; do
        echo "%class$mask# = call i1 @llvm.is.fpclass(T A, i32 $mask)"
        echo "= i8: zext i1 %class$mask# to i8"
    done | for_types float:x:y half:hx:hy double:dx:dy | GENPIPE_DEVICE=skl computes_as_lli
}

@test "fdiv-ieee, sqrt-ieee: correctly rounded, also where the device has no exact root (a trap)" {
    for device in tgllp dg2; do
        for_types float:x:y half:hx:hy <<'END' | GENPIPE_DEVICE=$device computes_as_lli
  = T: fdiv T A, B
  = T: call T @llvm.sqrt(T A)
END
        all_counted fdiv-ieee sqrt-ieee
        none_counted fdiv-fast sqrt-fast
    done
    genpipe report k.zebin | grep -q '{id: sqrt-fast, .*correctly rounded'
    GENPIPE_DEVICE=skl computes_as_lli <<<'= double: call afn double @llvm.sqrt(double %dx)'
    none_counted sqrt-fast
}

@test "fmuladd: is fused" {
    computes_as_lli <<'END'
  = float: call float @llvm.fma(float %x, float %y, float %z)
  = float: call float @llvm.fmuladd(float %x, float 2.0, float 0.0)
END
    all_counted fmuladd
}

@test "half: arithmetic and conversions" {
    for device in tgllp dg2 skl; do
        {
            for operation in fadd fsub fmul fdiv frem; do echo "= half: $operation half %hx, %hy"; done
            for_types "${INTEGERS[@]}" <<'END'
  = half: sitofp T A to half
  = half: uitofp T A to half
  = T: call T @llvm.fptosi.sat(half %hx)
  = T: call T @llvm.fptoui.sat(half %hx)
END
            cat <<'END'
  = half: fneg half %hx
  = half: fptrunc float %x to half
  = float: fpext half %hx to float
  %halves = fptrunc <4 x float> %vx to <4 x half>
  %tripled = fmul <4 x half> %halves, splat (half 3.0)
  = <4 x half>: fadd <4 x half> %tripled, %halves
  = half: call half @llvm.vector.reduce.fadd(half %hy, <4 x half> %tripled)
END
            [[ $device != skl ]] || printf '= %s\n' 'half: fptrunc double %dx to half' \
                'double: fpext half %hx to double'
        } | GENPIPE_DEVICE=$device computes_as_lli
        all_counted half
    done
}

# In doubles, the product and sum of halves are exact or too far from a tie to matter.
@test "a fused product and sum of halves is rounded once, and so are quotients and roots" {
    cat >body <<'END'
  %seed = zext i32 %i to i64
  br label %round
round:
  %n = phi i32 [0, %0], [%next, %round]
  %state = phi i64 [%seed, %0], [%noise, %round]
  %sums = phi <4 x i16> [zeroinitializer, %0], [%more, %round]
  %product = mul i64 %state, 6364136223846793005
  %noise = add i64 %product, 1442695040888963407
  %words = bitcast i64 %noise to <4 x i16>
  %finite = and <4 x i16> %words, <i16 0, i16 u0xFB1F, i16 u0xBFE0, i16 u0xBBFF>
  %halves = bitcast <4 x i16> %finite to <4 x half>
  %f = extractelement <4 x half> %halves, i32 1
  %g = extractelement <4 x half> %halves, i32 2
  %h = extractelement <4 x half> %halves, i32 3
  %size = call half @llvm.fabs(half %f)
  %divisor = call half @llvm.maxnum(half %size, half 0xH0001)
  %fused = call half @llvm.fma(half %f, half %g, half %h)
  %quotient = fdiv half %h, %divisor
  %root = call half @llvm.sqrt(half %size)
  %one = insertelement <4 x half> zeroinitializer, half %fused, i32 0
  %two = insertelement <4 x half> %one, half %quotient, i32 1
  %three = insertelement <4 x half> %two, half %root, i32 2
  %bits = bitcast <4 x half> %three to <4 x i16>
  %more = add <4 x i16> %sums, %bits
  %next = add i32 %n, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %round, label %done
done:
  = <4 x i16>: freeze <4 x i16> %more
END
    for device in "${DEVICES[@]}"; do GENPIPE_DEVICE=$device computes_as_lli <body; done
    # 683 * 3 is 2049, halfway between two halves, and the addend is too small for a float to hold.
    cat >k.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half *h) { h[0] = __builtin_elementwise_fma(h[0], h[1], h[2]); }
END
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        clang-22 -target spir64 -O2 -c -emit-llvm k.cl -o - | genpipe emit >k.zebin
        on_gpu "$BUILD/tests/launch" k.zebin 'k ushort[]:0x6156,0x4200,1 ==0x6801,0x4200,1'
    done
}

# agrees_with_pocl_as OPTION...: k.cl, built with those options, against PoCL's exact results.
agrees_with_pocl_as() {
    genpipe cc "$@" k.cl -o k.zebin
    [ -e expected ] || on_pocl "$BUILD/tests/launch" k.cl >expected
    on_gpu "$BUILD/tests/launch" --script k.cl k.zebin >actual
    same_output expected actual
}

@test "fdiv-fast, sqrt-fast: within the specification's error" {
    cat >k.cl <<'END'
// launch: k global=256 ulp=3 abs=3e-38 float2[256]:edges float2[256]
kernel void k(global float2 *in, global float2 *out)
{
    float2 x = in[get_global_id(0)];
    out[get_global_id(0)] = (float2)(x.x / x.y, sqrt(x.x));
}
END
    agrees_with_pocl_as
    counted fdiv-fast k
    counted sqrt-fast k
    agrees_with_pocl_as -cl-fp32-correctly-rounded-divide-sqrt
    left_alone fdiv-fast k
    left_alone sqrt-fast k
}

@test "fast-math-fn: relaxed math uses the hardware's functions" {
    cat >k.cl <<'END'
// launch: k global=64 rel=4e-6 abs=1e-6 float[64]:random(0.01,9) float[64]:random(-3,3) float16[64]
kernel void k(global float *positive, global float *any, global float16 *out)
{
    size_t i = get_global_id(0);
    float x = positive[i], y = any[i];
    out[i] = (float16)(exp(y), exp2(y), exp10(y), log(x), log2(x), log10(x), pow(x, y), powr(x, y),
                       pow(-x, rint(y)), pown(y, (int)x), exp((float2)(x, y)), pow(x - x, x),
                       sin(y) * 0x1p-9f, cos(y) * 0x1p-9f, tan(y / 3) * 0x1p-9f);
}
END
    agrees_with_pocl_as -cl-fast-relaxed-math
    counted fast-math-fn k
    [ "$(figure instructions k <k.zebin)" -lt 250 ]
    agrees_with_pocl_as -cl-unsafe-math-optimizations
    agrees_with_pocl_as -cl-fast-relaxed-math --disable=fast-math-fn
    left_alone fast-math-fn k
    agrees_with_pocl_as
    left_alone fast-math-fn k
    for function in exp exp10 log log10; do
        echo "= half: call afn half @llvm.$function(half %hx)"
    done | computes_as_lli
    all_counted fast-math-fn
    GENPIPE_DEVICE=skl computes_as_lli <<<'= double: call afn double @llvm.exp2(double 3.0)'
    none_counted fast-math-fn
}

@test "powi: approximate where that is allowed, and -1 to the 16777217th is -1 (a trap)" {
    cat >body <<'END'
  %bit = and i32 %i, 1
  %odd = add i32 %bit, 16777216
  %unit = select i1 %q, float -1.0, float 1.0
  = float: call afn float @llvm.powi(float %unit, i32 %odd)
  = float: call afn float @llvm.powi(float %x, i32 0)
  %small = and i32 %b32, 3
  %negative = sub i32 1, %small
  = <4 x float>: call afn <4 x float> @llvm.powi(<4 x float> <float -2.0, float 0.5, float -0.0, float 0x7FF0000000000000>, i32 %negative)
END
    computes_as_lli <body
    all_counted powi
    sed 's/afn//' body | computes_as_lli
    none_counted powi
}

@test "assume: is deleted, like the other hints" {
    computes_as_lli <<'END'
  %small = icmp samesign ult i32 %i, 256
  call void @llvm.assume(i1 %small)
  call void @llvm.assume(i1 true) ["align"(ptr addrspace(1) %out, i64 8)]
  %own = alloca i32
  call void @llvm.lifetime.start(ptr %own)
  store i32 %a32, ptr %own
  %frozen = freeze i32 %b32
  = i32: load i32, ptr %own
  call void @llvm.lifetime.end(ptr %own)
END
    all_counted assume
}

@test "trap, debugtrap: a trap ends its own work-item, and a debug trap goes on" {
    cat >k.cl <<'END'
// launch: k global=32 int2[32] ==1,0,1,2,1,3,1,2
static __attribute__((noinline)) void check(bool holds) { if (!holds) __builtin_trap(); }
kernel void k(global int2 *out)
{
    volatile global int *own = (global int *)(out + get_global_id(0));
    own[0] = 1;
    check(get_global_id(0) % 4);
    __builtin_debugtrap();
    for (int i = 0; i < 9; i++) {
        own[1] = i;
        if (i == 3 - get_global_id(0) % 2)
            __builtin_trap();
    }
}
END
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        genpipe cc k.cl -o k.zebin
        on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
    done
    counted trap k
    counted debugtrap k
}

@test "stack-save, stack-restore: allocas of variable size, and in loops" {
    cat >body <<'END'
  %count = add i32 %index.a, 1
  %kept = alloca i32, i32 %count
  %last = getelementptr i32, ptr %kept, i32 %index.a
  store i32 %a32, ptr %last
  br label %round
round:
  %n = phi i32 [0, %0], [%next, %round]
  %previous = phi ptr [%last, %0], [%link, %round]
  %link = alloca i32
  %before = call ptr @llvm.stacksave()
  %scratch = alloca [40 x i32], i32 %count
  store volatile i32 %n, ptr %scratch
  store i32 %b32, ptr %link
  %old = load i32, ptr %previous
  %step = load volatile i32, ptr %scratch
  %new = add i32 %old, %step
  store i32 %new, ptr %link
  call void @llvm.stackrestore(ptr %before)
  %next = add i32 %n, 1
  %again = icmp ult i32 %next, 9
  br i1 %again, label %round, label %done
done:
  = i32: load i32, ptr %link
  = i32: load i32, ptr %last
END
    computes_as_lli <body
    all_counted stack-save stack-restore
    [ "$(figure private_bytes items <k.zebin)" -eq 4096 ]
    computes_as_lli <<'END'
  %own = alloca i32
  %before = call ptr @llvm.stacksave()
  store volatile i32 %a32, ptr %own
  call void @llvm.stackrestore(ptr %before)
  = i32: load volatile i32, ptr %own
END
    all_counted stack-save stack-restore
    [ "$(figure private_bytes items <k.zebin)" -eq 4 ]
}

@test "a work-item that overflows the stack ends" {
    cat >k.cl <<'END'
// launch: k global=4 int[]:1,64,65,0x10000001 ==0,0,65,0x10000001
kernel void k(global int *sizes)
{
    global int *size = sizes + get_global_id(0);
    volatile private int *own = __builtin_alloca(*size * 4L);
    own[*size - 1] = 0;
    *size = own[*size - 1];
}
END
    genpipe cc --emit-llvm k.cl -o - | through 'lower --stack=256' emit >k.zebin
    on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
    run -2 genpipe lower --stack=much < <(genpipe cc --emit-llvm k.cl -o -)
}

# Each update gets a cell of its own, between neighbours that must not change.
updates() {
    local n=0 space=$1 cells=$2 type value operation
    shift 2
    for case; do
        IFS=: read -r operation type value <<<"$case"
        echo "%cell$((++n)) = getelementptr i8, ptr addrspace($space) $cells, i32 $([[ $type == i8 || $type == half ]] && echo 2 || echo 0)"
        echo "store i64 %a64, ptr addrspace($space) $cells"
        echo "store $type %${value/b/a}, ptr addrspace($space) %cell$n" | sed 's/y,/x,/'
        echo "%old$n = atomicrmw $operation ptr addrspace($space) %cell$n, $type %$value seq_cst"
        echo "= $type: freeze $type %old$n"
        echo "= $type: load $type, ptr addrspace($space) %cell$n"
        echo "store $type zeroinitializer, ptr addrspace($space) %cell$n"
        echo "= i64: load i64, ptr addrspace($space) $cells"
    done
}

@test "atomic-loop, local-atomic64: atomics that no message does" {
    local cases=(fadd:float:y fsub:half:hy nand:i32:b32 nand:i64:b64 uinc_wrap:i32:b32
        udec_wrap:i32:b32 usub_cond:i32:b32 usub_sat:i16:b16 add:i8:b8 min:i8:b8 umax:i16:b16
        xchg:i8:b8 max:i64:b64 xchg:double:dy fadd:double:dy fmaximum:float:y)
    export GENPIPE_DEVICE=skl
    {
        echo '%cells = getelementptr i64, ptr addrspace(1) %out, i32 63'
        updates 1 %cells "${cases[@]}"
    } | computes_as_lli
    all_counted atomic-loop
    none_counted local-atomic64
    {
        echo '@shared = internal addrspace(3) global [256 x i64] undef'
        echo '%cells = getelementptr i64, ptr addrspace(3) @shared, i32 %i'
        updates 3 %cells "${cases[@]}"
    } | computes_as_lli
    all_counted atomic-loop local-atomic64
    { echo '%cells = alloca i64' && updates 0 %cells "${cases[@]}"; } | computes_as_lli
    none_counted atomic-loop
}

@test "work-items that contend for a float or for bytes of one dword lose no update" {
    cat >k.cl <<'END'
// launch: k global=48 local=24 float[1] ==1128 uchar[4] ==12 uchar[2] ==0,48
kernel void k(global float *sum, global uchar *bytes, global uchar *swapped)
{
    __atomic_fetch_add(sum, (float)get_global_id(0), __ATOMIC_RELAXED);
    __atomic_fetch_add(bytes + get_global_id(0) % 4, 1, __ATOMIC_RELAXED);
    for (uchar seen = 0; !__atomic_compare_exchange_n(swapped + 1, &seen, seen + 1, 0, 0, 0);)
        ;
}
END
    for device in "${DEVICES[@]}"; do
        GENPIPE_DEVICE=$device with_ours "$BUILD/tests/launch" k.cl
    done
}

@test "generic: an access branches on its pointer's space" {
    computes_as_lli <<'END'
@shared = internal addrspace(3) global [256 x i64] undef
  %own = alloca i64
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %local = getelementptr i64, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), i32 %i
  %end = getelementptr i64, ptr addrspace(1) %out, i32 63
  %global = addrspacecast ptr addrspace(1) %end to ptr addrspace(4)
  %near = select i1 %p, ptr addrspace(4) %private, ptr addrspace(4) %local
  %any = select i1 %q, ptr addrspace(4) %near, ptr addrspace(4) %global
  store i64 1, ptr %own
  store i64 2, ptr addrspace(4) %local
  store i64 %a64, ptr addrspace(4) %any
  = i32: atomicrmw add ptr addrspace(4) %any, i32 %b32 monotonic
  = i64: load atomic i64, ptr addrspace(4) %any acquire, align 8
  = i64: load i64, ptr %own
  = i64: load i64, ptr addrspace(4) %local
END
    all_counted generic
}

@test "dp4a: four products, on a device without the instruction" {
    cat >k.cl <<'END'
int dot(int sum, int x, int y, int how) __asm("gen.dp4a.iiiii");
// launch: k int[]:1000,0x80FF027F,0x8003FF02 ==17633,0x80FF027F,0x8003FF02
kernel void k(global int *a) { a[0] = dot(a[0], a[1], a[2], 3); }
END
    for device in tgllp skl; do
        export GENPIPE_DEVICE=$device
        genpipe cc k.cl -o k.zebin
        on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
        [[ $device == skl ]] || left_alone dp4a k
    done
    counted dp4a k
}

@test "clang's builtins" {
    genpipe cc -w "$KERNELS/clang_builtins.cl" -o k.zebin
    on_gpu "$BUILD/tests/launch" --script "$KERNELS/clang_builtins.cl" k.zebin
    cp "$KERNELS/clang_math.cl" k.cl
    agrees_with_pocl_as -DCLANGS_OWN
}

@test "masked loads and stores" {
    agrees_with_lli "${STAGES[@]}" <<'END'
define void @item(i64 %i, ptr addrspace(1) %out) {
  %bits = trunc i64 %i to i4
  %mask = bitcast i4 %bits to <4 x i1>
  store <4 x i64> <i64 1, i64 2, i64 3, i64 4>, ptr addrspace(1) %out, align 8
  %at8 = getelementptr i64, ptr addrspace(1) %out, i64 8
  %at16 = getelementptr i64, ptr addrspace(1) %out, i64 16
  %from = getelementptr i64, ptr addrspace(1) %out, <4 x i32> <i32 3, i32 0, i32 1, i32 1>
  %to = getelementptr [2 x i64], <4 x ptr addrspace(1)> %from, i64 12, <4 x i64> <i64 0, i64 0, i64 0, i64 1>
  %some = call <4 x i64> @llvm.masked.load(ptr addrspace(1) align 8 %out, <4 x i1> %mask, <4 x i64> splat (i64 9))
  %own = alloca <4 x i64>
  store <4 x i64> %some, ptr %own
  %spread = call <4 x i64> @llvm.masked.expandload(ptr %own, <4 x i1> %mask, <4 x i64> %some)
  %gathered = call <4 x i64> @llvm.masked.gather(<4 x ptr addrspace(1)> align 8 %from, <4 x i1> %mask, <4 x i64> %spread)
  call void @llvm.masked.store(<4 x i64> %some, ptr addrspace(1) align 8 %at8, <4 x i1> %mask)
  call void @llvm.masked.compressstore(<4 x i64> %spread, ptr %own, <4 x i1> %mask)
  %packed = load <4 x i64>, ptr %own
  store <4 x i64> %packed, ptr addrspace(1) %at16, align 8
  call void @llvm.masked.scatter(<4 x i64> %gathered, <4 x ptr addrspace(1)> align 8 %to, <4 x i1> %mask)
  ret void
}
END
}

@test "fast-math flags, and those of integers, stay on what lower makes" {
    llvm-as-22 <<'END' | genpipe lower | llvm-dis-22 >lowered.ll
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %p, <2 x float> %x, <2 x float> %y, <2 x i32> %n) {
  %quotient = fdiv fast <2 x float> %x, %y
  %less = fcmp nnan ninf ult <2 x float> %quotient, %x
  %root = call fast <2 x float> @llvm.sqrt(<2 x float> %y)
  %chosen = select nsz <2 x i1> %less, <2 x float> %root, <2 x float> %quotient
  store <2 x float> %chosen, ptr addrspace(1) %p
  %sum = add nsw <2 x i32> %n, splat (i32 1)
  store volatile <2 x i32> %sum, ptr addrspace(1) %p
  ret void
}
END
    for text in 'call fast float @gen.inv' 'fmul fast' 'fcmp nnan ninf' 'call fast float @gen.sqrt' \
        'select nsz' 'add nsw'; do
        [ "$(grep -c "$text" lowered.ll)" -eq 2 ]
    done
}

@test "merge-loads, merge-stores: only past accesses that cannot touch the same memory" {
    cat >k.cl <<'END'
// launch: triples global=2 int[6] ==3,2,1,6,5,4 int[]:1,2,3,4,5,6
kernel void triples(global int *out, global int *in)
{
    int i = get_global_id(0), a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
    out[3 * i + 2] = a;
    out[3 * i] = c;
    out[3 * i + 1] = b;
}
// launch: bytes uchar[]:0,1,2,3,4,9,9,9,9,9 ==0,1,2,3,4,4,3,2,1,9 int:1
kernel void bytes(global uchar *x, int i)
{
    uchar a = x[i], b = x[i + 1], c = x[i + 2], d = x[i + 3];
    x[i + 4] = d, x[i + 5] = c, x[i + 6] = b, x[i + 7] = a;
}
// launch: gap int[]:1,2,3,4 ==5,2,5,4
kernel void gap(global int *x) { x[0] = x[2] = x[0] + x[3]; }
// launch: between int[]:1,2,3 ==3,1,1 int:1 int:0
kernel void between(global int *x, int i, int j)
{
    int a = x[j];
    x[i] = a;
    x[j + 2] = x[j + 1];
    x[j] = x[i + 1] + 2;
}
// launch: passing int[]:1,2,3,4,5,6 ==1,2,7,4,12,6 int:0
kernel void passing(global int *x, int i)
{
    x[i + 2] = 7;
    int first = x[i];
    x[i + 3] = 3 + first;
    x[i + 4] = ((global uchar *)(x + i + 2))[0] + 5;
}
// launch: wraps int[]:5,6 ==11,6 uchar:255 int:255
kernel void wraps(global int *x, uchar i, int back)
{
    x[0] = x[(long)i - back] + x[(uchar)(i + 1) + 256L - back];
}
END
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        runs lower emit
        runs
        for kernel in triples bytes; do
            counted merge-loads $kernel
            counted merge-stores $kernel
        done
        counted merge-loads gap
        left_alone merge-stores gap
        left_alone merge-loads between
        left_alone merge-loads wraps
    done
}

@test "a small private array leaves memory, though its index varies" {
    cat >k.cl <<'END'
// launch: k global=4 int[]:3,0,2,1 ==1036,1030,1034,1032
kernel void k(global int *x)
{
    int i = get_global_id(0), j = x[i], a[4] = {j, j + 10, j + 20, j + 30};
    a[3 - j] += 1000;
    x[i] = a[3 - j] + a[j];
}
END
    runs
    [ "$(figure private_bytes k <k.zebin)" -eq 0 ]
}

@test "a struct argument and an alloca of variable size keep a large alignment" {
    cat >k.cl <<'END'
typedef struct __attribute__((aligned(64))) { int words[16]; } Line;
__attribute__((noinline)) int excess(private void *p, int alignment) { return (size_t)p % alignment; }
// launch: by_value int{16}:ramp int[]:9 ==0
kernel void by_value(Line line, global int *out) { *out = excess(&line, 64); }
// launch: on_stack int[]:9 ==0
kernel void on_stack(global int *out)
{
    *out = excess(__builtin_alloca(*out), 1) + excess(__builtin_alloca_with_align(*out, 8 * 512), 512);
}
END
    genpipe cc k.cl -o k.zebin
    on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
}
