/* Clamps become .sat. A clamp of a float has many spellings, which differ for NaN and -0, so the
 * expression is evaluated instead. Between the numbers that it names it is constant, or follows its
 * variable: if it agrees with a saturation around each of those, it agrees everywhere. */
#include "tools/match/match.h"

#include <math.h>

enum { MAX_DEPTH = 5, MAX_CORNERS = 16 };

typedef long double Number; /* holds any double or 64-bit integer */

typedef struct {
    Number number;
    bool is_poison, is_constant;
} Sample;

typedef struct {
    Value x;
    Number at;
    Number corners[MAX_CORNERS];
    int corner_count;
    bool failed, has_select, keeps_zero_sign;
    Value word; /* where the result is half of a 64-bit one */
} Probe;

typedef struct {
    unsigned width; /* 0 for a float in [0, 1] */
    bool is_signed;
} Range;

static Number least(Range range)
{
    return range.is_signed ? -ldexpl(1, range.width - 1) : 0;
}

static Number most(Range range)
{
    return range.width ? ldexpl(1, range.width - range.is_signed) - 1 : 1;
}

static Number saturate(Number number, Range range)
{
    number = isnan(number) ? 0 : fminl(fmaxl(number, least(range)), most(range));
    return (range.width ? truncl(number) : number) + 0;
}

static void add_corner(Probe *p, Number corner)
{
    for (int i = 0; i < p->corner_count; i++)
        if (p->corners[i] == corner)
            return;
    p->failed |= p->corner_count == MAX_CORNERS || isnan(corner);
    if (!p->failed)
        p->corners[p->corner_count++] = corner;
}

static Sample saturated(Probe *p, Sample sample, Range range)
{
    add_corner(p, least(range));
    add_corner(p, most(range));
    sample.number = saturate(sample.number, range);
    return sample;
}

static bool holds(LLVMRealPredicate predicate, Number a, Number b)
{
    return predicate & (a == b  ? LLVMRealOEQ
                        : a > b ? LLVMRealOGT
                        : a < b ? LLVMRealOLT
                                : LLVMRealUNO);
}

static Sample evaluate(Probe *p, Value value, int depth);

/* Integers are read as signed, except in a 64-bit result. */
static Sample evaluate_call(Probe *p, Value call, Sample a, int depth)
{
    GenOp op = gen_op_of(call);
    switch (op) {
    case GEN_SATURATE: return saturated(p, a, (Range){0});
    case GEN_NARROW:
        p->failed |= type_of(operand(call, 0)) != ir.f32;
        return saturated(
            p, a, (Range){constant_operand(call, 1), constant_operand(call, 2) & NARROW_TO_SIGNED});
    case GEN_TO_SIGNED:
    case GEN_TO_UNSIGNED:
        a = saturated(p, a, (Range){bit_width(type_of(call)), op == GEN_TO_SIGNED});
        add_corner(p, ldexpl(1, 31));
        if (type_of(call) == ir.i32)
            a.number = (int32_t)(int64_t)a.number;
        return a;
    case GEN_WORD:
        p->failed |= (p->word && p->word != call) || operand(call, 0) == p->x;
        p->word = call;
        return a;
    case GEN_FMIN:
    case GEN_FMAX:
    case GEN_SMIN:
    case GEN_SMAX:
    case GEN_UMIN: break;
    default: p->failed = true; return a;
    }
    Sample b = evaluate(p, operand(call, 1), depth - 1);
    p->failed |= !LLVMIsConstant(operand(call, 1)) || p->word || (op == GEN_UMIN && b.number < 0);
    a.number = op == GEN_UMIN && a.number < 0
                   ? b.number
                   : (op == GEN_FMAX || op == GEN_SMAX ? fmaxl : fminl)(a.number, b.number);
    return a;
}

static Sample evaluate_choice(Probe *p, Value value, Sample a, int depth)
{
    Sample b = evaluate(p, operand(value, 1), depth - 1);
    switch (opcode_of(value)) {
    case LLVMFCmp:
        p->failed |= !b.is_constant && operand(value, 0) != operand(value, 1);
        return (Sample){holds(LLVMGetFCmpPredicate(value), a.number, b.number), a.is_poison, false};
    case LLVMSelect: {
        Sample c = evaluate(p, operand(value, 2), depth - 1), chosen = a.number != 0 ? b : c;
        p->has_select = true;
        p->keeps_zero_sign |=
            type_of(value) == ir.f32 && !has_flags(value, LLVMFastMathNoSignedZeros);
        chosen.is_poison |= a.is_poison;
        return chosen;
    }
    default:
        p->failed |= type_of(value) != ir.i1;
        bool x = a.number != 0, y = b.number != 0;
        return (Sample){opcode_of(value) == LLVMAnd  ? x && y
                        : opcode_of(value) == LLVMOr ? x || y
                                                     : x != y,
                        a.is_poison || b.is_poison, false};
    }
}

static bool is_choice(LLVMOpcode opcode)
{
    return opcode == LLVMFCmp || opcode == LLVMSelect || opcode == LLVMAnd || opcode == LLVMOr ||
           opcode == LLVMXor;
}

static bool is_step(Value value)
{
    return is_choice(opcode_of(value)) ||
           (gen_op_of(value) && gen_operations[gen_op_of(value)].kind == GEN_KIND_PURE);
}

static Sample evaluate(Probe *p, Value value, int depth)
{
    LLVMBool inexact;
    if (value == p->x)
        return (Sample){p->at, false, false};
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        Number number = LLVMIsAConstantInt(value) ? (Number)LLVMConstIntGetSExtValue(value)
                                                  : LLVMConstRealGetDouble(value, &inexact);
        add_corner(p, number);
        return (Sample){number, false, true};
    }
    p->failed |= !depth || !is_step(value);
    if (p->failed)
        return (Sample){0};
    Sample first = evaluate(p, operand(value, 0), depth - 1);
    Sample result = gen_op_of(value) ? evaluate_call(p, value, first, depth)
                                     : evaluate_choice(p, value, first, depth);
    result.is_poison |=
        (isnan(first.number) || isnan(result.number)) && has_flags(value, LLVMFastMathNoNaNs);
    return result;
}

static bool agrees_at(Probe *p, Value root, Range range, Number at)
{
    p->at = at;
    Sample sample = evaluate(p, root, MAX_DEPTH);
    Number wanted = saturate(at, range);
    if (sample.is_poison)
        return true;
    if (p->word && sample.is_constant) { /* half a number proves nothing, unless it is saturated */
        uint64_t bits = wanted < 0 ? (uint64_t)(int64_t)wanted : (uint64_t)wanted;
        return (wanted == 0 || wanted == least(range) || wanted == most(range)) &&
               sample.number == (int32_t)(bits >> 32 * constant_operand(p->word, 1));
    }
    if (range.width == 32)
        wanted = (int32_t)(int64_t)wanted;
    return sample.number == wanted &&
           !(p->keeps_zero_sign && !range.width && signbit(sample.number));
}

static bool agrees(Probe *p, Value root, Range range)
{
    static const Number specials[] = {NAN, INFINITY, -INFINITY, 0, -0.0, 0.5};
    bool is_double = type_of(p->x) == ir.f64, same = true;
    add_corner(p, least(range));
    add_corner(p, most(range));
    for (size_t i = 0; same && i < COUNT_OF(specials); i++)
        same = agrees_at(p, root, range, specials[i]);
    for (int i = 0; same && i < p->corner_count; i++)
        for (int side = -1; same && side <= 1; side++) {
            Number corner = p->corners[i], toward = side ? side * INFINITY : corner;
            same = agrees_at(p, root, range,
                             is_double ? nextafter(corner, toward) : nextafterf(corner, toward));
        }
    return same && !p->failed;
}

static Value build_saturation(const Probe *p, Range range)
{
    if (!range.width)
        return gen_like(GEN_SATURATE, VALUES(p->x));
    if (range.width < 32)
        return gen_call(GEN_NARROW, ir.i32,
                        VALUES(p->x, word(range.width), word(range.is_signed * NARROW_TO_SIGNED)));
    Value whole = gen_call(range.is_signed ? GEN_TO_SIGNED : GEN_TO_UNSIGNED,
                           p->word ? ir.f64 : ir.i32, VALUES(p->x));
    return p->word ? gen_call(GEN_WORD, ir.i32, VALUES(whole, operand(p->word, 1))) : whole;
}

static Value match_over(Value root, Value x)
{
    static const Range ranges[] = {{0, false},  {8, false}, {8, true},   {16, false}, {16, true},
                                   {32, false}, {32, true}, {64, false}, {64, true}};
    Probe p = {.x = x};
    evaluate(&p, root, MAX_DEPTH);
    for (const Range *range = ranges; !p.failed && range < ranges + COUNT_OF(ranges); range++) {
        bool fits = (type_of(root) == ir.f32) == !range->width &&
                    (range->width == 64) == (p.word != NULL) &&
                    (range->width >= 32 || type_of(x) == ir.f32);
        Probe own = p;
        if (!fits || !agrees(&own, root, *range))
            continue;
        if (p.word && operand(operand(p.word, 0), 0) == x)
            return matched("sat-fptoui-select", p.word);
        return matched(!range->width  ? "sat-float"
                       : p.has_select ? "sat-fptoui-select"
                                      : "sat-fptoint",
                       build_saturation(&p, *range));
    }
    return NULL;
}

/* The variable is one of the floats along the first operands; the deepest saves the most. */
Value match_real_clamp(Value value)
{
    Value path[MAX_DEPTH + 1] = {value}, found = NULL;
    int depth = 0;
    if (type_of(value) != ir.f32 && type_of(value) != ir.i32)
        return NULL;
    for (; depth < MAX_DEPTH && is_step(path[depth]); depth++)
        path[depth + 1] = operand(path[depth], 0);
    for (; !found && depth > 1; depth--)
        if (type_of(path[depth]) == ir.f32 || type_of(path[depth]) == ir.f64)
            found = match_over(value, path[depth]);
    return found;
}

static bool is_cut_to(Value value, unsigned width)
{
    FOR_USERS (user, value) {
        bool is_stored =
            gen_op_of(user) == GEN_STORE && constant_operand(user, ACCESS_DETAIL) == width / 8;
        if (!is_stored &&
            !(opcode_of(user) == LLVMAnd && is_constant(operand(user, 1), (1U << width) - 1)))
            return false;
    }
    return true;
}

static Value narrow(Value root, Value x, unsigned width, unsigned how)
{
    bool is_sum = opcode_of(x) == LLVMAdd && can_fold(x, root) &&
                  MAX(signed_bits(operand(x, 0)), signed_bits(operand(x, 1))) < 32 &&
                  (!(how & NARROW_FROM_UNSIGNED) || significant_bits(x) < 32) &&
                  !is_disabled("sat-int");
    return is_sum
               ? matched("sat-int",
                         gen_like(GEN_NARROW, VALUES(x, word(width), word(how | NARROW_EXACT_SUM))))
               : matched("sat-trunc", gen_like(GEN_NARROW, VALUES(x, word(width), word(how))));
}

Value match_integer_clamp(Value value)
{
    Value inner = operand(value, 0);
    GenOp op = gen_op_of(value);
    bool is_nested =
        gen_op_of(inner) == (op == GEN_SMAX ? GEN_SMIN : GEN_SMAX) && can_fold(inner, value);
    Value low = op == GEN_SMAX ? value : inner, high = op == GEN_SMAX ? inner : value;
    for (unsigned width = 8; width <= 16; width *= 2) {
        for (int is_signed = 0; is_nested && is_signed <= (op != GEN_UMIN); is_signed++) {
            Range range = {width, is_signed};
            if (operand(low, 1) == constant(ir.i32, least(range)) &&
                operand(high, 1) == constant(ir.i32, most(range)))
                return narrow(value, operand(inner, 0), width, is_signed * NARROW_TO_SIGNED);
        }
        if (op == GEN_UMIN && is_constant(operand(value, 1), (1U << width) - 1) &&
            is_cut_to(value, width))
            return narrow(value, inner, width, NARROW_FROM_UNSIGNED);
    }
    return NULL;
}
