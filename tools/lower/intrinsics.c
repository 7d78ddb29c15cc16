/* Expansion of LLVM's intrinsics. Each rule works on scalars and vectors of any integer width. */
#include "tools/lower/lower.h"

#include <math.h>
#include <string.h>

typedef struct Rule Rule;

/* A call, with its first two operands and the first one's type. */
typedef struct {
    Value call, x, y;
    Type type;
    unsigned width;
    const Rule *rule;
} Call;

struct Rule {
    const char *name;
    Value (*expand)(const Call *c);
    const char *id; /* in the report, or NULL */
    GenOp op;
    bool is_signed;
    int detail;          /* an LLVMOpcode or an LLVMIntPredicate, as `expand` takes it */
    const char *library; /* a function of the builtin library, or another intrinsic */
};

static Value drop(const Call *c)
{
    return type_of(c->call) == ir.none ? NULL : LLVMGetPoison(type_of(c->call));
}

static Value first_operand(const Call *c)
{
    return c->x;
}

static unsigned gather_operands(const Call *c, Value operands[3])
{
    unsigned count = LLVMGetNumArgOperands(c->call);
    for (unsigned i = 0; i < count; i++)
        operands[i] = operand(c->call, i);
    return count;
}

static Value native(const Call *c)
{
    Value operands[3];
    return with_flags_of(c->call, gen_like(c->rule->op, gather_operands(c, operands), operands));
}

static Value library(const Call *c)
{
    Value operands[3];
    return call_library(c->rule->library, c->type, gather_operands(c, operands), operands);
}

static Value native_if_approximate(const Call *c)
{
    return may_approximate(c->call) && !is_double(c->x) ? native(c) : library(c);
}

static Value native_if_float(const Call *c)
{
    return is_double(c->x) ? library(c) : native(c);
}

static Value square_root(const Call *c)
{
    report_rewrite(may_approximate(c->call) && !is_double(c->x) ? "sqrt-fast" : "sqrt-ieee");
    return native_if_approximate(c);
}

static Value is_negative(Value x)
{
    return compare_with(LLVMIntSLT, x, 0);
}

static Value extreme(const Call *c)
{
    if (c->width > 32)
        return choose(compare(c->rule->detail, c->x, c->y), c->x, c->y);
    Type wide = integers_like(c->x, 32);
    Value x = resize(c->x, wide, c->rule->is_signed), y = resize(c->y, wide, c->rule->is_signed);
    return resize(gen_like(c->rule->op, VALUES(x, y)), c->type, false);
}

static Value absolute(const Call *c)
{
    if (c->width <= 32)
        return resize(gen_like(GEN_ABS, VALUES(resize(c->x, integers_like(c->x, 32), true))),
                      c->type, false);
    Value sign = binary_with(LLVMAShr, c->x, c->width - 1);
    return binary(LLVMSub, binary(LLVMXor, c->x, sign), sign);
}

static Value dword_at(Value x, unsigned bit)
{
    return resize(binary_with(LLVMLShr, x, bit), integers_like(x, 32), false);
}

static Value count_ones(const Call *c)
{
    Value sum = constant(integers_like(c->x, 32), 0);
    for (unsigned bit = 0; bit < c->width; bit += 32)
        sum = binary(LLVMAdd, sum, gen_like(GEN_CBIT, VALUES(dword_at(c->x, bit))));
    return resize(sum, c->type, false);
}

static Value count_leading_zeros(const Call *c)
{
    Value count = gen_like(GEN_LZD, VALUES(dword_at(c->x, 0)));
    for (unsigned bit = 32; bit < c->width; bit += 32) {
        Value dword = dword_at(c->x, bit), is_zero = compare_with(LLVMIntEQ, dword, 0);
        count = binary_with(LLVMAdd, count, 32);
        count = choose(is_zero, count, gen_like(GEN_LZD, VALUES(dword)));
    }
    return resize(binary_with(LLVMSub, count, -c->width % 32), c->type, false);
}

static Value count_trailing_zeros(const Call *c)
{
    Value below = binary_with(LLVMAdd, c->x, -1);
    return intrinsic("ctpop", VALUES(binary(LLVMAnd, invert(c->x), below)));
}

static Value swap_bytes(Value dword)
{
    Value eight = constant(type_of(dword), 8);
    Value even = binary_with(LLVMAnd, dword, 0x00FF00FF);
    Value odd = binary_with(LLVMAnd, dword, 0xFF00FF00);
    even = intrinsic("fshr", VALUES(even, even, eight));
    return binary(LLVMOr, even, intrinsic("fshl", VALUES(odd, odd, eight)));
}

static Value reverse(const Call *c)
{
    unsigned width = round_up(c->width, 32);
    Type wide = integers_like(c->x, width);
    Value result = constant(wide, 0);
    for (unsigned bit = 0; bit < width; bit += 32) {
        Value dword = dword_at(c->x, bit);
        dword = c->rule->op ? gen_like(c->rule->op, VALUES(dword)) : swap_bytes(dword);
        result = binary(LLVMOr, result,
                        binary_with(LLVMShl, resize(dword, wide, false), width - 32 - bit));
    }
    return resize(binary_with(LLVMLShr, result, width - c->width), c->type, false);
}

static Value funnel_shift(const Call *c)
{
    bool rotates = is_native_rotation(c->call);
    report_rewrite(rotates ? "rotate" : "funnel-shift");
    return rotates ? gen_like(c->rule->op, VALUES(c->x, operand(c->call, 2)))
                   : expand_funnel_shift(c->call);
}

/* Whether `result`, the wrapped result of the rule's operation, differs from the true one. */
static Value overflows(const Call *c, Value result)
{
    bool is_signed = c->rule->is_signed, adds = c->rule->detail == LLVMAdd;
    if (c->rule->detail == LLVMShl)
        return compare(LLVMIntNE, binary(is_signed ? LLVMAShr : LLVMLShr, result, c->y), c->x);
    if (c->rule->detail == LLVMMul) {
        Type wide = integers_like(c->x, 2 * c->width);
        Value x = resize(c->x, wide, is_signed);
        Value product = binary(LLVMMul, x, resize(c->y, wide, is_signed));
        return compare(LLVMIntNE, product, resize(result, wide, is_signed));
    }
    if (!is_signed)
        return adds ? compare(LLVMIntULT, result, c->x) : compare(LLVMIntULT, c->x, c->y);
    Value changed = binary(LLVMXor, result, c->x);
    return is_negative(binary(LLVMAnd, changed, binary(LLVMXor, adds ? result : c->x, c->y)));
}

static Value with_overflow(const Call *c)
{
    Value result = binary(c->rule->detail, c->x, c->y);
    return build_pair(type_of(c->call), result, overflows(c, result));
}

static Value saturating(const Call *c)
{
    if (c->rule->op && c->width == 32)
        return native(c);
    Value result = binary(c->rule->detail, c->x, c->y);
    Value limit = constant(c->type, c->rule->detail == LLVMSub ? 0 : -1);
    if (c->rule->is_signed) /* the true result has the first operand's sign */
        limit = binary(LLVMXor, binary_with(LLVMAShr, c->x, c->width - 1),
                       binary_with(LLVMLShr, constant(c->type, -1), 1));
    return choose(overflows(c, result), limit, result);
}

static Value three_way(const Call *c)
{
    Value less = resize(compare(c->rule->detail, c->x, c->y), type_of(c->call), true);
    return binary(LLVMSub, less,
                  resize(compare(c->rule->detail, c->y, c->x), type_of(c->call), true));
}

static Value saturating_conversion(const Call *c)
{
    bool is_signed = c->rule->is_signed;
    Value result = convert_to_integer(c->call, c->x, is_signed);
    unsigned excess = bit_width(type_of(result)) - bit_width(type_of(c->call));
    if (excess) {
        Value top = binary_with(LLVMLShr, constant(type_of(result), -1), excess + is_signed);
        result = intrinsic(is_signed ? "smin" : "umin", VALUES(result, top));
        if (is_signed)
            result = intrinsic("smax", VALUES(result, invert(top)));
    }
    return resize(result, type_of(c->call), false);
}

static Value bits_of(Value real)
{
    return cast(LLVMBitCast, real, integers_like(real, bit_width(type_of(real))));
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

/* Each class is a range of bit patterns, in the order of the mask's bits. */
static Value is_in_class(const Call *c)
{
    uint64_t sign = sign_bit(c), normal = UINT64_C(1) << (is_double(c->x) ? 52 : 23);
    uint64_t infinity = sign - normal, quiet = infinity + normal / 2;
    const struct {
        uint64_t first, last;
    } classes[] = {
        {infinity + 1, quiet - 1},
        {quiet, sign - 1},
        {sign + infinity, sign + infinity},
        {sign + normal, sign + infinity - 1},
        {sign + 1, sign + normal - 1},
        {sign, sign},
        {0, 0},
        {1, normal - 1},
        {normal, infinity - 1},
        {infinity, infinity},
    };
    enum { NAN_CLASSES = 2 };
    Value bits = bits_of(c->x), magnitude = binary_with(LLVMAnd, bits, sign - 1);
    Value result = LLVMConstNull(type_of(c->call));
    for (unsigned i = 0; i < COUNT_OF(classes); i++)
        if (constant_operand(c->call, 1) >> i & 1) {
            Value past = binary_with(LLVMSub, i < NAN_CLASSES ? magnitude : bits, classes[i].first);
            result = binary(LLVMOr, result,
                            compare_with(LLVMIntULE, past, classes[i].last - classes[i].first));
        }
    return result;
}

static Value reduce(const Call *c)
{
    bool has_start = LLVMGetNumArgOperands(c->call) == 2;
    Value vector = has_start ? c->y : c->x, result = has_start ? c->x : NULL;
    for (unsigned lane = 0; lane < lane_count(type_of(vector)); lane++) {
        Value element = LLVMBuildExtractElement(ir.builder, vector, word(lane), "");
        result = !result            ? element
                 : c->rule->library ? intrinsic(c->rule->library, VALUES(result, element))
                                    : binary(c->rule->detail, result, element);
    }
    return result;
}

/* The index of the first element that is not zero, or the length. */
static Value first_element_set(const Call *c)
{
    Value result = constant(type_of(c->call), lane_count(c->type));
    for (unsigned lane = lane_count(c->type); lane--;) {
        Value element = LLVMBuildExtractElement(ir.builder, c->x, word(lane), "");
        result =
            choose(compare_with(LLVMIntNE, element, 0), constant(type_of(result), lane), result);
    }
    return result;
}

#define RULE(intrinsic, function, ...) {.name = intrinsic, .expand = function, __VA_ARGS__}
#define SIGNED .is_signed = true

static const Rule rules[] = {
    RULE("lifetime.start", drop, ),
    RULE("lifetime.end", drop, ),
    RULE("invariant.start", drop, ),
    RULE("invariant.end", drop, ),
    RULE("experimental.noalias.scope.decl", drop, ),
    RULE("sideeffect", drop, ),
    RULE("donothing", drop, ),
    RULE("prefetch", drop, ),
    RULE("assume", drop, .id = "assume"),
    RULE("expect", first_operand, ),

    RULE("smin", extreme, .op = GEN_SMIN, .detail = LLVMIntSLT, SIGNED),
    RULE("smax", extreme, .op = GEN_SMAX, .detail = LLVMIntSGT, SIGNED),
    RULE("umin", extreme, .op = GEN_UMIN, .detail = LLVMIntULT),
    RULE("umax", extreme, .op = GEN_UMAX, .detail = LLVMIntUGT),
    RULE("abs", absolute, .id = "abs"),
    RULE("scmp", three_way, .detail = LLVMIntSLT),
    RULE("ucmp", three_way, .detail = LLVMIntULT),
    RULE("ctpop", count_ones, .id = "ctpop"),
    RULE("ctlz", count_leading_zeros, .id = "ctlz"),
    RULE("cttz", count_trailing_zeros, .id = "cttz"),
    RULE("bitreverse", reverse, .id = "bitreverse", .op = GEN_BFREV),
    RULE("bswap", reverse, .id = "bswap"),
    RULE("fshl", funnel_shift, .op = GEN_ROL),
    RULE("fshr", funnel_shift, .op = GEN_ROR),

    RULE("uadd.with.overflow", with_overflow, .id = "uadd-overflow", .detail = LLVMAdd),
    RULE("usub.with.overflow", with_overflow, .detail = LLVMSub),
    RULE("umul.with.overflow", with_overflow, .detail = LLVMMul),
    RULE("sadd.with.overflow", with_overflow, .detail = LLVMAdd, SIGNED),
    RULE("ssub.with.overflow", with_overflow, .detail = LLVMSub, SIGNED),
    RULE("smul.with.overflow", with_overflow, .detail = LLVMMul, SIGNED),
    RULE("uadd.sat", saturating, .id = "uadd-sat", .op = GEN_UADD_SAT, .detail = LLVMAdd),
    RULE("usub.sat", saturating, .id = "usub-sat", .detail = LLVMSub),
    RULE("ushl.sat", saturating, .detail = LLVMShl),
    RULE("sadd.sat", saturating, .op = GEN_SADD_SAT, .detail = LLVMAdd, SIGNED),
    RULE("ssub.sat", saturating, .detail = LLVMSub, SIGNED),
    RULE("sshl.sat", saturating, .detail = LLVMShl, SIGNED),
    RULE("fptoui.sat", saturating_conversion, ),
    RULE("fptosi.sat", saturating_conversion, SIGNED),

    RULE("fabs", native, .op = GEN_ABS),
    RULE("fma", native, .op = GEN_MAD),
    RULE("fmuladd", native, .id = "fmuladd", .op = GEN_MAD),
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
    RULE("copysign", copy_sign, .id = "copysign"),
    RULE("canonicalize", native, .op = GEN_CANONICALIZE),
    RULE("is.fpclass", is_in_class, ),
    RULE("sqrt", square_root, .op = GEN_SQRT, .library = "__genpipe_sqrt"),
    RULE("exp2", native_if_float, .op = GEN_EXP2, .library = "_Z4exp2f"),
    RULE("log2", native_if_approximate, .op = GEN_LOG2, .library = "_Z4log2f"),
    RULE("sin", native_if_approximate, .op = GEN_SIN, .library = "_Z3sinf"),
    RULE("cos", native_if_approximate, .op = GEN_COS, .library = "_Z3cosf"),
    RULE("tan", library, .library = "_Z3tanf"),
    RULE("exp", library, .library = "_Z3expf"),
    RULE("exp10", library, .library = "_Z5exp10f"),
    RULE("log", library, .library = "_Z3logf"),
    RULE("log10", library, .library = "_Z5log10f"),
    RULE("pow", library, .library = "_Z3powff"),
    RULE("powi", library, .id = "powi", .library = "_Z4pownfi"),
    RULE("ldexp", library, .library = "_Z5ldexpfi"),

    RULE("experimental.cttz.elts", first_element_set, ),
    RULE("vector.reduce.add", reduce, .id = "reduce", .detail = LLVMAdd),
    RULE("vector.reduce.mul", reduce, .id = "reduce", .detail = LLVMMul),
    RULE("vector.reduce.and", reduce, .id = "reduce", .detail = LLVMAnd),
    RULE("vector.reduce.or", reduce, .id = "reduce", .detail = LLVMOr),
    RULE("vector.reduce.xor", reduce, .id = "reduce", .detail = LLVMXor),
    RULE("vector.reduce.fadd", reduce, .id = "reduce", .detail = LLVMFAdd),
    RULE("vector.reduce.fmul", reduce, .id = "reduce", .detail = LLVMFMul),
    RULE("vector.reduce.smin", reduce, .id = "reduce", .library = "smin"),
    RULE("vector.reduce.smax", reduce, .id = "reduce", .library = "smax"),
    RULE("vector.reduce.umin", reduce, .id = "reduce", .library = "umin"),
    RULE("vector.reduce.umax", reduce, .id = "reduce", .library = "umax"),
    RULE("vector.reduce.fmin", reduce, .id = "reduce", .library = "minnum"),
    RULE("vector.reduce.fmax", reduce, .id = "reduce", .library = "maxnum"),
};

static const Rule *find_rule(Value call)
{
    static LIST(const Rule *) by_id;
    unsigned id = LLVMGetIntrinsicID(callee_of(call));
    while (by_id.count <= id)
        PUSH(by_id, NULL);
    for (const Rule *rule = rules; !by_id.items[id] && rule < rules + COUNT_OF(rules); rule++)
        if (calls_intrinsic(call, rule->name))
            by_id.items[id] = rule;
    if (!by_id.items[id])
        fail_at(call, "%s is not supported", name_of(callee_of(call)));
    return by_id.items[id];
}

Value expand_intrinsic(Value call)
{
    Call c = {.call = call, .rule = find_rule(call)};
    if (c.rule->id)
        report_rewrite(c.rule->id);
    if (c.rule->expand != drop) {
        c.x = operand(call, 0);
        c.y = operand(call, 1);
        c.type = type_of(c.x);
        c.width = bit_width(c.type);
    }
    return c.rule->expand(&c);
}
