/* Intrinsics on reals. */
#include "lib/ir/stage.h"
#include "tools/lower/rules.h"

#include <math.h>

static bool has_flag(const Call *c, LLVMFastMathFlags flag)
{
    return LLVMGetFastMathFlags(c->call) & flag;
}

static Value apply(const Call *c, GenOp op, Value x)
{
    return gen_with_flags(c->call, op, VALUES(x));
}

static Value times(const Call *c, Value x, Value y)
{
    return y == real(c->type, 1) ? x : binary_like(c->call, LLVMFMul, x, y);
}

static Value library(const Call *c)
{
    Call copy = *c;
    return call_library(c->rule->library, c->type, c->count, copy.operands);
}

static Value native_if_float(const Call *c)
{
    return is_double(c->x) ? library(c) : native(c);
}

static Value square_root(const Call *c)
{
    bool is_fast = may_approximate(c->call) && !is_double(c->x);
    report_rewrite(is_fast ? "sqrt-fast" : "sqrt-ieee");
    if (!is_fast)
        report_missed("sqrt-fast", c->call, "it must be correctly rounded, in software");
    return is_fast ? native(c) : library(c);
}

/* Whether the hardware's approximations may serve, which is counted as `id`. */
static bool approximates(const Call *c, const char *id)
{
    const char *obstacle = is_double(c->x)                        ? "doubles have no approximation"
                           : !has_flag(c, LLVMFastMathApproxFunc) ? "approximation is not allowed"
                           : is_disabled(id)                      ? "it is disabled"
                                                                  : NULL;
    if (obstacle)
        report_missed(id, c->call, obstacle);
    else
        report_rewrite(id);
    return !obstacle;
}

static Value power_of_two(const Call *c)
{
    if (has_flag(c, LLVMFastMathApproxFunc))
        approximates(c, "fast-math-fn");
    return native_if_float(c); /* which is accurate enough anyway */
}

static Value of_scaled(const Call *c)
{
    if (!approximates(c, "fast-math-fn"))
        return library(c);
    return apply(c, c->rule->op, times(c, c->x, real(c->type, c->rule->factor)));
}

static Value logarithm(const Call *c)
{
    if (!approximates(c, "fast-math-fn"))
        return library(c);
    return times(c, apply(c, GEN_LOG2, c->x), real(c->type, c->rule->factor));
}

static Value tangent(const Call *c)
{
    if (!approximates(c, "fast-math-fn"))
        return library(c);
    Value sine = apply(c, GEN_SIN, c->x);
    return times(c, sine, apply(c, GEN_INV, apply(c, GEN_COS, c->x)));
}

/* |x|^y, with the sign of x where y is odd. */
static Value approximate_power(const Call *c, Value y, Value is_odd)
{
    Value one = real(c->type, 1), size = apply(c, GEN_ABS, c->x);
    Value is_one = compare_reals(LLVMRealOEQ, y, real(c->type, 0));
    if (!has_flag(c, LLVMFastMathNoInfs))
        is_one = binary(LLVMOr, is_one, compare_reals(LLVMRealOEQ, size, one));
    /* The logarithm of 0 is infinite even where the call's operands and result are not. */
    Value steps[3] = {gen_like(GEN_LOG2, VALUES(size))};
    steps[1] = binary(LLVMFMul, steps[0], y);
    steps[2] = gen_like(GEN_EXP2, VALUES(steps[1]));
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        LLVMSetFastMathFlags(steps[i], LLVMGetFastMathFlags(c->call) & ~LLVMFastMathNoInfs);
    Value result = choose(is_one, one, steps[2]);
    if (is_constant(is_odd, 0))
        return result;
    return choose(is_odd, intrinsic("copysign", VALUES(result, c->x)), result);
}

static Value has_fraction(Value x)
{
    return compare_reals(LLVMRealUNE, gen_like(GEN_RNDZ, VALUES(x)), x);
}

static Value power(const Call *c)
{
    if (!approximates(c, "fast-math-fn"))
        return library(c);
    Value is_whole = invert(has_fraction(c->y));
    Value is_odd = has_fraction(binary(LLVMFMul, c->y, real(c->type, 0.5)));
    Value result = approximate_power(c, c->y, binary(LLVMAnd, is_whole, is_odd));
    if (has_flag(c, LLVMFastMathNoNaNs))
        return result;
    Value is_defined = compare_reals(LLVMRealUGE, c->x, real(c->type, 0));
    is_defined =
        binary(LLVMOr, is_defined, compare_reals(LLVMRealOEQ, c->x, real(c->type, -INFINITY)));
    return choose(binary(LLVMOr, is_defined, is_whole), result, real(c->type, NAN));
}

/* As an i32; one that is beyond it gives the same result as the limit does. */
static Value exponent_of(const Call *c)
{
    Value n = c->y;
    if (bit_width(type_of(n)) > 32) {
        n = intrinsic("smin", VALUES(n, constant(type_of(n), INT32_MAX)));
        n = intrinsic("smax", VALUES(n, constant(type_of(n), INT32_MIN)));
    }
    return broadcast(resize(n, integers_like(n, 32), true), integers_like(c->x, 32));
}

/* The sign comes from the integer, which a float may round to an even one. */
static Value integer_power(const Call *c)
{
    Value n = exponent_of(c);
    if (!approximates(c, "powi"))
        return call_library(c->rule->library, c->type, VALUES(c->x, n));
    Value is_odd = resize(n, integers_like(n, 1), false);
    return approximate_power(c, cast(LLVMSIToFP, n, c->type), is_odd);
}

/* Three products with powers of two. Going down, the first two stop a whole significand short of
 * the denormals, so that only the last one rounds. */
static Value scale(const Call *c)
{
    int fraction = fraction_bits(c->type), bias = (1 << (c->width - fraction - 2)) - 1;
    Value rest = exponent_of(c), result = c->x;
    Type words = type_of(rest);
    for (int left = 3; left--;) {
        Value step = intrinsic("smin", VALUES(rest, constant(words, bias)));
        if (left) {
            Value is_far = binary(LLVMOr, compare_with(LLVMIntSGT, rest, bias),
                                  compare_with(LLVMIntSLE, rest, -bias));
            step = intrinsic("smax", VALUES(step, constant(words, fraction + 2 - bias)));
            step = choose(is_far, step, constant(words, 0));
        } else {
            step = intrinsic("smax", VALUES(step, constant(words, 1 - bias)));
        }
        rest = binary(LLVMSub, rest, step);
        Value field =
            resize(binary_with(LLVMAdd, step, bias), integers_like(rest, c->width), false);
        result = binary(LLVMFMul, result,
                        cast(LLVMBitCast, binary_with(LLVMShl, field, fraction), c->type));
    }
    return result;
}

/* A product of halves is exact as a float. The sum is rounded to odd, which keeps a later rounding
 * from seeing a tie that is none (Boldo and Melquiond, 2008). */
static Value fuse_as_floats(Value x, Value y, Value z)
{
    Value product = binary(LLVMFMul, x, y), sum = binary(LLVMFAdd, product, z);
    Value of_addend = binary(LLVMFSub, sum, product);
    Value error = binary(LLVMFSub, product, binary(LLVMFSub, sum, of_addend));
    error = binary(LLVMFAdd, error, binary(LLVMFSub, z, of_addend));
    Value bits = bits_of(sum);
    Value toward_zero = binary_with(LLVMAShr, binary(LLVMXor, bits, bits_of(error)), 31);
    Value odd = binary_with(LLVMOr, binary(LLVMAdd, bits, toward_zero), 1);
    Value is_inexact =
        compare_reals(LLVMRealOGT, gen_like(GEN_ABS, VALUES(error)), real(type_of(x), 0));
    return choose(is_inexact, cast(LLVMBitCast, odd, type_of(x)), sum);
}

static Value fused(const Call *c)
{
    if (!is_half(c->call))
        return native(c);
    report_rewrite("half");
    if (ir.device->has_half_mad) {
        Value x = word_of_half(c->x), y = word_of_half(c->y), z = word_of_half(c->z);
        return half_in_word(gen_like(GEN_HALF_MAD, VALUES(x, y, z, constant(type_of(x), 0))),
                            c->type);
    }
    if (calls_intrinsic(c->call, "fmuladd") || has_flag(c, LLVMFastMathAllowReassoc))
        return binary(LLVMFAdd, binary(LLVMFMul, c->x, c->y), c->z);
    Value x = as_float(c->x), y = as_float(c->y), z = as_float(c->z);
    return cast(LLVMFPTrunc, fuse_as_floats(x, y, z), c->type);
}

static Value saturating_conversion(const Call *c)
{
    bool is_signed = c->rule->is_signed;
    Value result = convert_to_integer(type_of(c->call), c->x, is_signed);
    unsigned excess = bit_width(type_of(result)) - bit_width(type_of(c->call));
    if (excess) {
        Value top = binary_with(LLVMLShr, constant(type_of(result), -1), excess + is_signed);
        result = intrinsic(is_signed ? "smin" : "umin", VALUES(result, top));
        if (is_signed)
            result = intrinsic("smax", VALUES(result, invert(top)));
    }
    return narrow(result, type_of(c->call), is_signed);
}

static Value round_to_integer(const Call *c)
{
    return cast(LLVMFPToSI, intrinsic(c->rule->library, VALUES(c->x)), type_of(c->call));
}

static uint64_t sign_bit(const Call *c)
{
    return UINT64_C(1) << (c->width - 1);
}

static Value copy_sign(const Call *c)
{
    Value magnitude = binary_with(LLVMAnd, bits_of(c->x), sign_bit(c) - 1);
    Value sign = binary_with(LLVMAnd, bits_of(c->y), sign_bit(c));
    return cast(LLVMBitCast, binary(LLVMOr, magnitude, sign), c->type);
}

static Value extreme_or_nan(const Call *c)
{
    Value unordered = compare_reals(LLVMRealUNO, c->x, c->y);
    return choose(unordered, real(c->type, NAN), native(c));
}

/* Classes that are neighbours in the order of their bit patterns take one comparison together. */
typedef struct {
    uint64_t first;
    unsigned mask;
} Class;

static Value is_in_any(Value result, Value bits, const Class *classes, unsigned mask)
{
    for (const Class *start = classes, *end; start->mask; start = end + (end == start)) {
        for (end = start; end->mask && (mask & end->mask) == end->mask;)
            end++;
        if (end > start)
            result = binary(LLVMOr, result,
                            compare_with(LLVMIntULT, binary_with(LLVMSub, bits, start->first),
                                         end->first - start->first));
    }
    return result;
}

static Value is_in_class(const Call *c)
{
    enum { SIGNALING = 1, QUIET = 2, NEGATIVE = 0x3C, POSITIVE = 0x3C0, CLASSES = 5 };
    uint64_t sign = sign_bit(c), normal = UINT64_C(1) << fraction_bits(c->type);
    uint64_t infinity = sign - normal, starts[CLASSES] = {0, 1, normal, infinity, infinity + 1};
    Class positive[CLASSES] = {0}, negative[CLASSES] = {0}, either[CLASSES + 2] = {0};
    unsigned mask = constant_operand(c->call, 1), one_sided = 0;
    for (unsigned i = 0; i < CLASSES; i++) {
        positive[i] = (Class){starts[i], (0x40U << i) & POSITIVE};
        negative[i] = (Class){sign + starts[i], (0x20U >> i) & NEGATIVE};
        either[i] = (Class){starts[i], positive[i].mask | negative[i].mask};
        if ((mask & either[i].mask) != either[i].mask)
            one_sided |= mask & either[i].mask;
    }
    either[CLASSES - 1].mask = SIGNALING;
    either[CLASSES] = (Class){infinity + normal / 2, QUIET};
    either[CLASSES + 1].first = sign;
    Value bits = bits_of(c->x), result = LLVMConstNull(type_of(c->call));
    result = is_in_any(result, binary_with(LLVMAnd, bits, sign - 1), either, mask);
    return is_in_any(is_in_any(result, bits, positive, one_sided), bits, negative, one_sided);
}

static Value real_absolute(const Call *c)
{
    if (!is_half(c->x))
        return native(c);
    return cast(LLVMBitCast, binary_with(LLVMAnd, bits_of(c->x), sign_bit(c) - 1), c->type);
}

/* On the bits alone, so that it does not matter whether denormals are flushed. */
static Value fraction_and_exponent(const Call *c)
{
    unsigned fraction = fraction_bits(c->type), exponent_bits = c->width - 1 - fraction;
    int64_t bias = (INT64_C(1) << (exponent_bits - 1)) - 1, unit = INT64_C(1) << fraction;
    Value bits = bits_of(c->x), size = binary_with(LLVMAnd, bits, sign_bit(c) - 1);
    Value shift = intrinsic("ctlz", VALUES(size, constant(ir.i1, 0)));
    shift = intrinsic("usub.sat", VALUES(shift, constant(type_of(bits), exponent_bits)));
    Value normal = binary(LLVMShl, size, shift);
    Value exponent = binary(LLVMSub, binary_with(LLVMLShr, normal, fraction), shift);
    exponent = binary_with(LLVMSub, exponent, bias - 1);
    Value scaled = binary_with(LLVMOr, binary_with(LLVMAnd, normal, unit - 1), (bias - 1) * unit);
    scaled = binary(LLVMOr, scaled, binary(LLVMXor, bits, size));
    Value is_ordinary =
        compare_with(LLVMIntULT, binary_with(LLVMSub, size, 1), sign_bit(c) - unit - 1);
    exponent = choose(is_ordinary, exponent, constant(type_of(bits), 0));
    scaled = cast(LLVMBitCast, choose(is_ordinary, scaled, bits), c->type);
    return build_pair(type_of(c->call), scaled,
                      resize(exponent, member_type(type_of(c->call), 1), true));
}

static Value fraction_and_whole(const Call *c)
{
    Value whole = intrinsic("trunc", VALUES(c->x));
    Value is_whole = compare_reals(LLVMRealOEQ, whole, c->x); /* as infinities are */
    Value rest = choose(is_whole, real(c->type, 0), binary(LLVMFSub, c->x, whole));
    return build_pair(type_of(c->call), intrinsic("copysign", VALUES(rest, c->x)), whole);
}

static Value sine_and_cosine(const Call *c)
{
    Value sine = with_flags_of(c->call, intrinsic("sin", VALUES(c->x)));
    return build_pair(type_of(c->call), sine,
                      with_flags_of(c->call, intrinsic("cos", VALUES(c->x))));
}

static Value of_half_turns(const Call *c, const char *name)
{
    Value x = as_float(c->x);
    return LLVMBuildFPCast(ir.builder, call_library(name, type_of(x), VALUES(x)), c->type, "");
}

static Value sine_and_cosine_of_half_turns(const Call *c)
{
    Value sine = of_half_turns(c, "_Z5sinpif");
    return build_pair(type_of(c->call), sine, of_half_turns(c, "_Z5cospif"));
}

static Value to_half_bits(const Call *c)
{
    return bits_of(cast(LLVMFPTrunc, c->x, LLVMHalfTypeInContext(ir.context)));
}

static Value from_half_bits(const Call *c)
{
    return cast(LLVMFPExt, cast(LLVMBitCast, c->x, LLVMHalfTypeInContext(ir.context)),
                type_of(c->call));
}

const Rule real_rules[] = {
    RULE("fptoui.sat", saturating_conversion, ),
    RULE("fptosi.sat", saturating_conversion, SIGNED),
    RULE("lround", round_to_integer, .library = "round"),
    RULE("llround", round_to_integer, .library = "round"),
    RULE("lrint", round_to_integer, .library = "rint"),
    RULE("llrint", round_to_integer, .library = "rint"),
    RULE("convert.to.fp16", to_half_bits, ),
    RULE("convert.from.fp16", from_half_bits, ),

    RULE("fabs", real_absolute, .op = GEN_ABS, HALVES),
    RULE("copysign", copy_sign, .id = "copysign", HALVES),
    RULE("is.fpclass", is_in_class, HALVES),
    RULE("frexp", fraction_and_exponent, HALVES),
    RULE("modf", fraction_and_whole, HALVES),
    RULE("sincos", sine_and_cosine, HALVES),
    RULE("sincospi", sine_and_cosine_of_half_turns, HALVES),
    RULE("fma", fused, .op = GEN_MAD, HALVES),
    RULE("fmuladd", fused, .id = "fmuladd", .op = GEN_MAD, HALVES),
    RULE("minnum", native, .op = GEN_FMIN),
    RULE("maxnum", native, .op = GEN_FMAX),
    RULE("minimumnum", native, .op = GEN_FMIN),
    RULE("maximumnum", native, .op = GEN_FMAX),
    RULE("minimum", extreme_or_nan, .op = GEN_FMIN),
    RULE("maximum", extreme_or_nan, .op = GEN_FMAX),
    RULE("floor", native_if_float, .id = "round", .op = GEN_RNDD, .library = "__genpipe_floor"),
    RULE("ceil", native_if_float, .id = "round", .op = GEN_RNDU, .library = "__genpipe_ceil"),
    RULE("trunc", native_if_float, .id = "round", .op = GEN_RNDZ, .library = "__genpipe_trunc"),
    RULE("rint", native_if_float, .id = "round", .op = GEN_RNDE, .library = "__genpipe_rint"),
    RULE("nearbyint", native_if_float, .id = "round", .op = GEN_RNDE, .library = "__genpipe_rint"),
    RULE("roundeven", native_if_float, .id = "round", .op = GEN_RNDE, .library = "__genpipe_rint"),
    RULE("round", library, .id = "round", .library = "__genpipe_round"),
    RULE("canonicalize", native, .op = GEN_CANONICALIZE),
    RULE("ldexp", scale, ),

    RULE("sqrt", square_root, .op = GEN_SQRT, .library = "__genpipe_sqrt"),
    RULE("exp2", power_of_two, .op = GEN_EXP2, .library = "_Z4exp2f"),
    RULE("exp", of_scaled, .op = GEN_EXP2, .factor = M_LOG2E, .library = "_Z3expf"),
    RULE("exp10", of_scaled, .op = GEN_EXP2, .factor = M_LN10 / M_LN2, .library = "_Z5exp10f"),
    RULE("sin", of_scaled, .op = GEN_SIN, .factor = 1, .library = "_Z3sinf"),
    RULE("cos", of_scaled, .op = GEN_COS, .factor = 1, .library = "_Z3cosf"),
    RULE("tan", tangent, .library = "_Z3tanf"),
    RULE("log2", logarithm, .factor = 1, .library = "_Z4log2f"),
    RULE("log", logarithm, .factor = M_LN2, .library = "_Z3logf"),
    RULE("log10", logarithm, .factor = M_LN2 / M_LN10, .library = "_Z5log10f"),
    RULE("pow", power, .library = "_Z3powff"),
    RULE("powi", integer_power, .library = "_Z4pownfi"),
    RULE("asin", library, .library = "_Z4asinf"),
    RULE("acos", library, .library = "_Z4acosf"),
    RULE("atan", library, .library = "_Z4atanf"),
    RULE("atan2", library, .library = "_Z5atan2ff"),
    RULE("sinh", library, .library = "_Z4sinhf"),
    RULE("cosh", library, .library = "_Z4coshf"),
    RULE("tanh", library, .library = "_Z4tanhf"),
    {0},
};
