/* Float patterns, each only where the fast-math flags allow what it changes. */
#include "tools/match/match.h"

enum {
    FINITE = LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros,
    REARRANGED = LLVMFastMathAllowReassoc | LLVMFastMathAllowContract | LLVMFastMathNoInfs |
                 LLVMFastMathNoSignedZeros,
};

static bool is_real(Value value, double number)
{
    return value == real(type_of(value), number);
}

Value match_fraction(Value difference)
{
    Value x = operand(difference, 0), part = operand(difference, 1);
    GenOp op = gen_op_of(part);
    if (opcode_of(difference) != LLVMFSub || type_of(x) != ir.f32 ||
        (op != GEN_RNDD && op != GEN_FRC) || operand(part, 0) != x)
        return NULL;
    if (op == GEN_RNDD)
        return matched("frc", gen_like(GEN_FRC, VALUES(x)));
    return has_flags(difference, LLVMFastMathNoInfs)
               ? matched("floor", gen_like(GEN_RNDD, VALUES(x)))
               : NULL;
}

/* Every spelling of an interpolation multiplies out to the same three terms, b - tb + ta. */
enum { LRP_TERMS = 3, LRP_DEPTH = 3, NO_POLYNOMIAL = -1 };

typedef struct {
    Value factors[2]; /* NULL for 1 */
    bool is_negative;
} Term;

typedef struct {
    Term terms[LRP_TERMS];
    int count, products;
} Polynomial;

static Polynomial add_terms(Polynomial x, Polynomial y, bool subtracts)
{
    if (x.count < 0 || y.count < 0 || x.count + y.count > LRP_TERMS)
        return (Polynomial){.count = NO_POLYNOMIAL};
    for (int i = 0; i < y.count; i++) {
        y.terms[i].is_negative ^= subtracts;
        x.terms[x.count++] = y.terms[i];
    }
    x.products += y.products;
    return x;
}

static Polynomial multiply_terms(Polynomial x, Polynomial y)
{
    Polynomial product = {.count = x.count < 0 || y.count < 0 ? NO_POLYNOMIAL : 0,
                          .products = x.products + y.products + 1};
    for (const Term *a = x.terms; a < x.terms + MAX(x.count, 0); a++)
        for (const Term *b = y.terms; b < y.terms + MAX(y.count, 0); b++) {
            Term term = {{a->factors[0], b->factors[0]}, a->is_negative != b->is_negative};
            if (!term.factors[0])
                term = (Term){{b->factors[0]}, term.is_negative};
            product = add_terms(
                product,
                (Polynomial){{term}, a->factors[1] || b->factors[1] ? NO_POLYNOMIAL : 1, 0}, false);
        }
    return product;
}

static Polynomial multiply_out(Value value, Value root, int depth)
{
    LLVMOpcode opcode = opcode_of(value);
    bool is_mad = gen_op_of(value) == GEN_MAD;
    if (opcode == LLVMFNeg)
        return add_terms((Polynomial){0}, multiply_out(operand(value, 0), root, depth), true);
    if (!depth || !has_flags(value, REARRANGED) || (value != root && !can_fold(value, root)) ||
        (opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul && !is_mad))
        return (Polynomial){{{{is_real(value, 1) ? NULL : value}, false}}, 1, 0};
    Polynomial x = multiply_out(operand(value, 0), root, depth - 1),
               y = multiply_out(operand(value, 1), root, depth - 1);
    if (is_mad)
        return add_terms(multiply_terms(x, y), multiply_out(operand(value, 2), root, depth - 1),
                         false);
    return opcode == LLVMFMul ? multiply_terms(x, y) : add_terms(x, y, opcode == LLVMFSub);
}

/* The other factor of a term that has this one, or NULL. */
static Value cofactor(Term term, Value factor)
{
    return !factor || !term.factors[1] ? NULL
           : term.factors[0] == factor ? term.factors[1]
           : term.factors[1] == factor ? term.factors[0]
                                       : NULL;
}

static Value match_terms(Polynomial p)
{
    for (int order = 0; p.count == LRP_TERMS && order < 2 * LRP_TERMS; order++) {
        int alone = order / 2, step = 1 + order % 2;
        Term b = p.terms[alone], tb = p.terms[(alone + step) % LRP_TERMS],
             ta = p.terms[(alone + 2 * step) % LRP_TERMS];
        Value t = cofactor(tb, b.factors[0]), a = cofactor(ta, t);
        if (!a || b.factors[1] || b.is_negative == tb.is_negative)
            continue;
        /* With a constant, the long spellings are no longer than lrp and a register for it. */
        if (p.products > 1 &&
            (LLVMIsConstant(t) || LLVMIsConstant(a) || LLVMIsConstant(b.factors[0])))
            return NULL;
        a = modify(a, ta.is_negative * MODIFY_NEGATE);
        return matched(
            "lrp",
            gen_like(GEN_LRP, VALUES(t, a, modify(b.factors[0], b.is_negative * MODIFY_NEGATE))));
    }
    return NULL;
}

Value match_interpolation(Value sum)
{
    if (!ir.device->has_lrp || type_of(sum) != ir.f32 || is_precise() ||
        !has_flags(sum, REARRANGED))
        return NULL;
    Value lrp = NULL;
    for (int depth = LRP_DEPTH; !lrp && depth > 1; depth--)
        lrp = match_terms(multiply_out(sum, sum, depth));
    return lrp;
}

/* A value that is `y` where the condition holds, and else 0. */
typedef struct {
    Value condition, y;
} Gate;

/* Empty unless only `user` needs it. It is a select, or bits under a comparison's mask. */
static Gate gate_of(Value value, Value user)
{
    uint64_t bits;
    if (!can_fold(value, user))
        return (Gate){0};
    Value first = operand(value, 0);
    if (opcode_of(value) == LLVMSelect && is_real(operand(value, 2), 0))
        return (Gate){first, operand(value, 1)};
    if (opcode_of(value) == LLVMBitCast && has_constant(first, LLVMAnd, &bits) &&
        opcode_of(operand(first, 0)) == LLVMSExt)
        return (Gate){operand(operand(first, 0), 0), cast(LLVMBitCast, word(bits), ir.f32)};
    return (Gate){0};
}

static bool feeds_conversion(Value value)
{
    FOR_USERS (user, value)
        if (opcode_of(user) == LLVMFPExt || opcode_of(user) == LLVMFPTrunc ||
            gen_op_of(user) == GEN_TO_HALF)
            return true;
    return false;
}

static Value add_where(const char *id, Value sum, Gate gate, Value x, Value y)
{
    Value added =
        with_flags_of(sum, binary(opcode_of(sum) == LLVMFSub ? LLVMFSub : LLVMFAdd, x, y));
    return matched(id, gen_call(GEN_PREDICATED, ir.f32, VALUES(gate.condition, added, x)));
}

/* x + y * select(c, 1, 0), where `product` is `sum` itself if that is a mad. */
static Value match_gated_product(Value sum, Value x, Value product)
{
    for (int i = 0; i < 2 && has_flags(product, FINITE) && !is_precise() && !feeds_conversion(sum);
         i++) {
        Gate gate = gate_of(operand(product, i), sum);
        if (gate.y && is_real(gate.y, 1))
            return add_where("pred-add", sum, gate, x, operand(product, !i));
    }
    return NULL;
}

/* The lanes that would add 0 keep x, which differs for -0. */
Value match_conditional_add(Value sum)
{
    if (type_of(sum) != ir.f32 || !has_flags(sum, LLVMFastMathNoSignedZeros))
        return NULL;
    if (gen_op_of(sum))
        return match_gated_product(sum, operand(sum, 2), sum);
    Value found = NULL;
    for (int i = 1; !found && i >= (opcode_of(sum) == LLVMFSub); i--) {
        Value term = operand(sum, i), x = operand(sum, !i);
        Gate gate = gate_of(term, sum);
        if (opcode_of(term) == LLVMFMul && can_fold(term, sum))
            found = match_gated_product(sum, x, term);
        else if (gate.y && LLVMIsConstant(gate.y))
            found = add_where("simple-add", sum, gate, x, gate.y);
        else if (gate.y && !is_precise() && !feeds_conversion(sum))
            found = add_where("pred-add", sum, gate, x, gate.y);
    }
    return found;
}

static bool is_never_negative(Value x)
{
    LLVMBool inexact;
    switch (gen_op_of(x)) {
    case GEN_ABS:
    case GEN_EXP2:
    case GEN_SATURATE:
    case GEN_FRC: return true;
    case GEN_FMAX: return LLVMIsAConstantFP(operand(x, 1)) && is_never_negative(operand(x, 1));
    default: break;
    }
    return opcode_of(x) == LLVMUIToFP ||
           (opcode_of(x) == LLVMFMul && operand(x, 0) == operand(x, 1)) ||
           (LLVMIsAConstantFP(x) && LLVMConstRealGetDouble(x, &inexact) >= 0);
}

/* The hardware's pow drops the base's sign, and gives 1 where exp2(0 * log2(0)) is NaN. */
Value match_power(Value exponential)
{
    Value product = operand(exponential, 0);
    if (!ir.device->has_pow ||
        !has_flags(exponential, LLVMFastMathApproxFunc | LLVMFastMathNoNaNs) ||
        opcode_of(product) != LLVMFMul || !can_fold(product, exponential))
        return NULL;
    for (int i = 0; i < 2; i++) {
        Value logarithm = operand(product, i);
        if (gen_op_of(logarithm) != GEN_LOG2 || !can_fold(logarithm, exponential))
            continue;
        if (is_never_negative(operand(logarithm, 0)))
            return matched("pow",
                           gen_like(GEN_POW, VALUES(operand(logarithm, 0), operand(product, !i))));
        report_missed("pow", exponential, "the base may be negative");
    }
    return NULL;
}

/* lower makes these two only where an approximation is allowed. */
Value match_reciprocal(Value value)
{
    Value root = operand(value, 0);
    return gen_op_of(root) == GEN_SQRT
               ? matched("rsqrt", gen_like(GEN_RSQ, VALUES(operand(root, 0))))
               : NULL;
}

/* Arithmetic has already made a NaN quiet, and flushed a denormal if the kernel flushes them. */
Value match_canonicalize(Value value)
{
    Value x = operand(value, 0);
    LLVMOpcode opcode = opcode_of(x);
    bool is_canonical = opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul ||
                        opcode == LLVMSIToFP || opcode == LLVMUIToFP || gen_op_of(x) == GEN_MAD ||
                        gen_op_of(x) == GEN_CANONICALIZE;
    return is_canonical ? matched("canonicalize", x) : NULL;
}

/* A product of halves is a product of floats, rounded; contraction may leave that out. Without
 * a mad of halves, the conversions would cost more than that saves. */
static Value unrounded(Value value)
{
    if (!ir.device->has_half_mad || gen_op_of(value) != GEN_FROM_HALF || !has_one_use(value))
        return value;
    Value bits = operand(value, 0);
    if (gen_op_of(bits) == GEN_FIELD && is_constant(operand(bits, 1), 0) &&
        is_constant(operand(bits, 2), 16) && has_one_use(bits))
        bits = operand(bits, 0);
    return gen_op_of(bits) == GEN_TO_HALF && has_one_use(bits) &&
                   has_flags(value, LLVMFastMathAllowContract)
               ? operand(bits, 0)
               : value;
}

static const char *why_no_mad(Value sum, Value product)
{
    if (!has_flags(sum, LLVMFastMathAllowContract) ||
        !has_flags(product, LLVMFastMathAllowContract))
        return "contraction is off";
    return is_precise()              ? "--precise forbids it"
           : is_disabled("mad")      ? "it is disabled"
           : !has_one_use(product)   ? "the product has other uses"
           : !can_fold(product, sum) ? "the product is made in another block"
                                     : NULL;
}

Value match_real_add(Value value)
{
    bool subtracts = opcode_of(value) == LLVMFSub;
    const char *obstacle = NULL;
    for (int i = 0; i < 2; i++) {
        Value product = unrounded(operand(value, i)), addend = operand(value, !i);
        if (opcode_of(product) != LLVMFMul)
            continue;
        obstacle = why_no_mad(value, product);
        if (obstacle)
            continue;
        Value factor = modify(operand(product, 0), subtracts && i ? MODIFY_NEGATE : 0);
        addend = modify(addend, subtracts && !i ? MODIFY_NEGATE : 0);
        Value mad = gen_like(GEN_MAD, VALUES(factor, operand(product, 1), addend));
        return matched("mad", with_flags_of(value, mad));
    }
    if (obstacle)
        report_missed("mad", value, obstacle);
    return NULL;
}

static bool takes_modifier(Value user, bool is_integer)
{
    LLVMOpcode opcode = opcode_of(user);
    if (is_integer) /* elsewhere the hardware would see 2^31 for the negated minimum */
        return opcode == LLVMAdd || opcode == LLVMSub;
    return opcode != LLVMPHI && opcode != LLVMBitCast &&
           gen_operations[gen_op_of(user)].kind <= GEN_KIND_PURE;
}

/* A negation or an absolute value, of a float or an integer. */
Value match_sign(Value value)
{
    bool is_difference = opcode_of(value) == LLVMSub, is_integer = type_of(value) == ir.i32,
         folds = true;
    if (is_difference && !is_constant(operand(value, 0), 0))
        return NULL;
    FOR_USERS (user, value)
        folds &= takes_modifier(user, is_integer);
    if (is_integer && !folds)
        return matched("abs-neg", NULL); /* it is one mov as it stands */
    return matched(
        folds ? "src-mod" : "abs-neg",
        modify(operand(value, is_difference), gen_op_of(value) ? MODIFY_ABSOLUTE : MODIFY_NEGATE));
}
