/* The intrinsics that compute lane by lane, as LLVM's operations on one row. In a name such as
 * suadd.sat, the first letter tells whether the result is signed, and the second the operands. For
 * mad, and for mul unless it saturates, the first is also the first factor's, and no other's. */
#include "tools/lower/explicit/genx.h"

#include <string.h>

enum { SUM = 1, SUM_OF_THREE, PRODUCT, PRODUCT_AND_SUM, AVERAGE, SHIFT, SAME };

#define BUILDER(name) static void name(const void *context, Type type, Value *x, Value *result)
#define RULE_OF(context) ((const Genx *)(context))

static Type require_integer(Type type)
{
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        refuse("the result must be an integer");
    return type;
}

static Value clamp_to(Type type, bool to_signed, Value x, bool is_signed)
{
    unsigned have = bit_width(type_of(x)) - is_signed, room = bit_width(type) - to_signed;
    Value limit = have > room ? binary_with(LLVMShl, constant(type_of(x), 1), room) : NULL;
    if (is_signed && (!to_signed || limit))
        x = intrinsic("smax", VALUES(x, to_signed ? negate(limit) : constant(type_of(x), 0)));
    if (limit)
        x = intrinsic(is_signed ? "smin" : "umin", VALUES(x, binary_with(LLVMAdd, limit, -1)));
    return resize(x, type, is_signed);
}

/* Enough for the true result. */
static unsigned exact_width(int operation, unsigned width, unsigned result_width)
{
    switch (operation) {
    case PRODUCT: return 2 * width;
    case PRODUCT_AND_SUM: return MAX(2 * width, result_width) + 2;
    case SHIFT: return width + MAX(MAX(width, result_width), 32);
    case SAME: return width;
    default: return width + 2;
    }
}

BUILDER(compute_integers)
{
    int operation = RULE_OF(context)->detail;
    bool to_signed = genx.name[0] == 's', is_signed = genx.name[1] == 's' || genx.name[0] == 'a';
    bool saturates = strstr(genx.name, ".sat");
    unsigned width = bit_width(type_of(*x)), result_width = bit_width(require_integer(type));
    if (saturates && operation == SUM && to_signed == is_signed && type == type_of(*x)) {
        *result = intrinsic(is_signed ? "sadd.sat" : "uadd.sat", 2, x);
        return;
    }
    unsigned exact = exact_width(operation, width, result_width);
    if (!saturates && operation != AVERAGE)
        exact = operation == SHIFT ? MAX(width, result_width) : result_width;
    Type wide = integer_type(round_up(exact, 32));
    bool are_factors = operation == PRODUCT_AND_SUM || (operation == PRODUCT && !saturates);
    Value a = resize(x[0], wide, are_factors ? to_signed : is_signed),
          b = operation == SAME ? NULL : resize(x[1], wide, is_signed);
    switch (operation) {
    case SUM: a = binary(LLVMAdd, a, b); break;
    case SUM_OF_THREE:
        a = binary(LLVMAdd, binary(LLVMAdd, a, b), resize(x[2], wide, is_signed));
        break;
    case PRODUCT: a = binary(LLVMMul, a, b); break;
    case PRODUCT_AND_SUM:
        a = binary(LLVMAdd, binary(LLVMMul, a, b), resize(x[2], wide, is_signed));
        break;
    case AVERAGE:
        a = binary_with(LLVMAShr, binary_with(LLVMAdd, binary(LLVMAdd, a, b), 1), 1);
        break;
    case SHIFT:
        a = binary(LLVMShl, a, binary_with(LLVMAnd, b, MAX(MAX(width, result_width), 32) - 1));
        break;
    default: break;
    }
    is_signed |= operation == PRODUCT_AND_SUM;
    *result = saturates ? clamp_to(type, to_signed, a, is_signed) : resize(a, type, is_signed);
}

static void lower_product(void)
{
    bool saturates = strstr(genx.name, ".sat");
    if (saturates && bit_width(type_of(operand(position.current, 0))) >= 32)
        report_rewrite("mul-sat");
    if (!saturates && bit_width(type_of(position.current)) == 64)
        report_rewrite("mul-wide");
    define_by_rows(2, compute_integers, genx.rule);
}

/* The high half of a * b + c, and then the low one. */
static void multiply_wide(Value *x, Value addend, Value *halves)
{
    bool is_signed = *genx.name == 's';
    Type type = type_of(*x), wide = integer_type(2 * bit_width(type));
    Value a = resize(x[0], wide, is_signed),
          product = binary(LLVMMul, a, resize(x[1], wide, is_signed));
    product = addend ? binary(LLVMAdd, product, resize(addend, wide, is_signed)) : product;
    halves[0] = resize(binary_with(LLVMLShr, product, bit_width(type)), type, false);
    halves[1] = resize(product, type, false);
}

BUILDER(multiply_and_add)
{
    Value halves[2];
    multiply_wide(x, RULE_OF(context)->detail ? x[2] : NULL, halves);
    memcpy(result, halves, (LLVMGetTypeKind(type) == LLVMStructTypeKind ? 2 : 1) * sizeof *halves);
}

/* The low halves come first, and the high ones from the middle on. */
static void lower_madw(void)
{
    Vector factor = vector_operand(0),
           result = new_vector(factor.element, lane_count(type_of(position.current)));
    for (unsigned row = 0; row < row_count(factor); row++) {
        Value x[3], halves[2];
        for (unsigned i = 0; i < COUNT_OF(x); i++)
            x[i] = get_row(vector_operand(i), row);
        multiply_wide(x, x[2], halves);
        for (unsigned i = 0; i < COUNT_OF(halves); i++)
            set_row(slice(result, i ? 0 : result.count / 2, factor.count), row, halves[i], false);
    }
    define(result);
}

/* The carry, and then the sum. */
BUILDER(add_with_carry)
{
    (void)type;
    LLVMOpcode opcode = RULE_OF(context)->detail;
    result[0] = constant(type_of(*x), 0);
    result[1] = x[0];
    for (unsigned i = 1; i < strlen(RULE_OF(context)->operands); i++) {
        Value sum = binary(opcode, result[1], x[i]);
        Value carries = opcode == LLVMAdd ? compare(LLVMIntULT, sum, x[i])
                                          : compare(LLVMIntULT, result[1], x[i]);
        result[0] = binary(LLVMAdd, result[0], resize(carries, type_of(sum), false));
        result[1] = sum;
    }
}

/* Its id counts only what the hardware has no instruction for. */
static void lower_if_wide(void)
{
    if (bit_width(type_of(operand(position.current, 0))) == 64)
        report_rewrite(genx.rule->text);
    define_by_rows(strlen(genx.rule->operands), genx.rule->build, genx.rule);
}

BUILDER(call_integer_intrinsic)
{
    const Genx *rule = context;
    Value operands[] = {x[0], rule->operands[1] ? x[1] : constant(ir.i1, 0)};
    *result = resize(intrinsic(rule->text, rule->detail, operands), require_integer(type),
                     *rule->name == 's');
}

BUILDER(count_leading_zeros)
{
    (void)context;
    *result =
        resize(intrinsic("ctlz", VALUES(*x, constant(ir.i1, 0))), require_integer(type), false);
}

/* -1 where there is none. For sfbh it is the first bit that differs from the sign. */
BUILDER(find_bit)
{
    Value bits = *x;
    if (*genx.name == 's')
        bits = binary(LLVMXor, bits, binary_with(LLVMAShr, bits, bit_width(type_of(bits)) - 1));
    Value count = intrinsic(RULE_OF(context)->text, VALUES(bits, constant(ir.i1, 0)));
    *result = choose(compare_with(LLVMIntEQ, bits, 0), constant(require_integer(type), -1),
                     resize(count, type, false));
}

BUILDER(rotate)
{
    *result = resize(intrinsic(RULE_OF(context)->text, VALUES(x[0], x[0], x[1])),
                     require_integer(type), false);
}

static Value low_bits(Value count)
{
    return invert(binary(LLVMShl, constant(type_of(count), -1), count));
}

static Value as_count(Value x)
{
    return binary_with(LLVMAnd, x, bit_width(type_of(x)) - 1);
}

/* The operands are the width, the offset and the value. */
BUILDER(extract_field)
{
    (void)context;
    bool is_signed = *genx.name == 's';
    Value mask = low_bits(as_count(x[0]));
    Value field =
        binary(LLVMAnd, binary(is_signed ? LLVMAShr : LLVMLShr, x[2], as_count(x[1])), mask);
    Value sign = is_signed ? binary(LLVMXor, mask, binary_with(LLVMLShr, mask, 1))
                           : constant(type_of(mask), 0);
    *result = resize(binary(LLVMSub, binary(LLVMXor, field, sign), sign), require_integer(type),
                     is_signed);
}

static Value choose_bits(Value mask, Value ones, Value zeroes)
{
    if (ones == zeroes)
        return ones;
    return binary(LLVMXor, binary(LLVMAnd, binary(LLVMXor, ones, zeroes), mask), zeroes);
}

BUILDER(insert_field)
{
    (void)context;
    Value offset = as_count(x[1]), mask = binary(LLVMShl, low_bits(as_count(x[0])), offset);
    *result = resize(choose_bits(mask, binary(LLVMShl, x[2], offset), x[3]), require_integer(type),
                     false);
}

static Value by_table(Value *x, unsigned count, unsigned table)
{
    if (!count)
        return constant(type_of(*x), -(int)(table & 1));
    Value zeroes = by_table(x, count - 1, table);
    return choose_bits(x[count - 1], by_table(x, count - 1, table >> (1 << (count - 1))), zeroes);
}

BUILDER(boolean_function)
{
    (void)context;
    unsigned table = constant_operand(position.current, 3) & 0xFF;
    Value bits = ir.device->has_add3_and_bfn && type_of(*x) == ir.i32
                     ? gen_like(GEN_BFN, VALUES(x[0], x[1], x[2], word(table)))
                     : by_table(x, 3, table);
    *result = resize(bits, require_integer(type), false);
}

/* The instruction saturates to its operands' range, so another range takes a wider sum. */
BUILDER(dot_product)
{
    (void)context;
    bool to_signed = genx.name[0] == 's', is_signed = genx.name[1] == 's';
    bool saturates = strstr(genx.name, ".sat");
    unsigned how = is_signed ? DOT_FIRST_SIGNED | DOT_SECOND_SIGNED : 0;
    if (type != ir.i32 || type_of(*x) != ir.i32)
        refuse("it takes dwords");
    if (!saturates || to_signed == is_signed) {
        how |= saturates ? DOT_SATURATES : 0;
        *result = gen_like(GEN_DP4A, VALUES(x[0], x[1], x[2], word(how)));
        return;
    }
    Value dot = resize(gen_like(GEN_DP4A, VALUES(word(0), x[1], x[2], word(how))), ir.i64, true);
    *result = clamp_to(type, to_signed, binary(LLVMAdd, resize(*x, ir.i64, is_signed), dot), true);
}

static Value approximate(Value x)
{
    if (LLVMIsAInstruction(x))
        LLVMSetFastMathFlags(x, LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal);
    return x;
}

static Value as_result(Value x, Type type)
{
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        refuse("the result must be a real");
    return LLVMBuildFPCast(ir.builder, x, type, "");
}

BUILDER(call_real_intrinsic)
{
    const Genx *rule = context;
    Value value = intrinsic(rule->text, strlen(rule->operands), x);
    *result = as_result(rule->detail ? approximate(value) : value, type);
}

BUILDER(reciprocal)
{
    Value divisor = RULE_OF(context)->text ? approximate(intrinsic("sqrt", 1, x)) : *x;
    *result = as_result(approximate(binary(LLVMFDiv, real(type_of(*x), 1), divisor)), type);
}

BUILDER(divide)
{
    (void)context;
    *result = as_result(binary(LLVMFDiv, x[0], x[1]), type);
}

BUILDER(fraction)
{
    (void)context;
    *result = as_result(binary(LLVMFSub, *x, intrinsic("floor", 1, x)), type);
}

BUILDER(saturate)
{
    (void)context;
    Value positive = intrinsic("maxnum", VALUES(*x, real(type_of(*x), 0)));
    *result = as_result(intrinsic("minnum", VALUES(positive, real(type_of(*x), 1))), type);
}

BUILDER(interpolate)
{
    (void)context;
    Value rest = binary(LLVMFMul, binary(LLVMFSub, real(type_of(*x), 1), x[0]), x[2]);
    *result = as_result(intrinsic("fmuladd", VALUES(x[0], x[1], rest)), type);
}

BUILDER(to_integer)
{
    *result = intrinsic_for(require_integer(type), type_of(*x), RULE_OF(context)->text, 1, x);
}

#define INTEGERS(name, letters, operation) \
    GENX("[su][su]" name, letters, .build = compute_integers, .detail = (operation)), \
    GENX("[su][su]" name ".sat", letters, .build = compute_integers, .detail = (operation))
#define AS_INTRINSIC(name, letters, intrinsic, count) \
    GENX(name, letters, .build = call_integer_intrinsic, .text = (intrinsic), .detail = (count))
#define EXACT(name, letters, intrinsic) \
    GENX(name, letters, .build = call_real_intrinsic, .text = (intrinsic))
#define APPROXIMATE(name, letters, intrinsic) \
    GENX(name, letters, .build = call_real_intrinsic, .text = (intrinsic), .detail = true)

const Genx arithmetic_intrinsics[] = {
    INTEGERS("add", "i=", SUM),
    INTEGERS("add3", "i==", SUM_OF_THREE),
    INTEGERS("mad", "i=i", PRODUCT_AND_SUM),
    INTEGERS("avg", "i=", AVERAGE),
    INTEGERS("shl", "i=", SHIFT),
    GENX("add3", "i==", .build = compute_integers, .detail = SUM_OF_THREE),
    GENX("[su][su]trunc.sat", "i", .build = compute_integers, .detail = SAME),
    GENX("[su][su]mul", "i=", .lower = lower_product, .detail = PRODUCT),
    GENX("[su][su]mul.sat", "i=", .lower = lower_product, .detail = PRODUCT),
    GENX("[su]mulh", "i=", .build = multiply_and_add),
    GENX("[su]imad", "i==", .build = multiply_and_add, .detail = true, .id = "imad"),
    GENX("[su]madw", "i==", .lower = lower_madw),
    GENX("addc", "i=", .lower = lower_if_wide, .build = add_with_carry, .detail = LLVMAdd,
         .text = "addc64"),
    GENX("subb", "i=", .lower = lower_if_wide, .build = add_with_carry, .detail = LLVMSub,
         .text = "subb64"),
    GENX("add3c", "i==", .build = add_with_carry, .detail = LLVMAdd),
    GENX("lzd", "i", .lower = lower_if_wide, .build = count_leading_zeros, .text = "lzd64"),
    GENX("[su]fbh", "i", .build = find_bit, .text = "ctlz"),
    GENX("fbl", "i", .build = find_bit, .text = "cttz"),
    GENX("rol", "i=", .build = rotate, .text = "fshl"),
    GENX("ror", "i=", .build = rotate, .text = "fshr"),
    GENX("[su]bfe", "i==", .build = extract_field),
    GENX("bfi", "i===", .build = insert_field),
    GENX("bfn", "i==#", .build = boolean_function),
    GENX("[su][su]dp4a", "i==", .build = dot_product),
    GENX("[su][su]dp4a.sat", "i==", .build = dot_product),
    AS_INTRINSIC("absi", "i", "abs", 2),
    AS_INTRINSIC("cbit", "i", "ctpop", 1),
    AS_INTRINSIC("bfrev", "i", "bitreverse", 1),
    AS_INTRINSIC("smin", "i=", "smin", 2),
    AS_INTRINSIC("smax", "i=", "smax", 2),
    AS_INTRINSIC("umin", "i=", "umin", 2),
    AS_INTRINSIC("umax", "i=", "umax", 2),

    EXACT("absf", "f", "fabs"),
    EXACT("fmin", "f=", "minnum"),
    EXACT("fmax", "f=", "maxnum"),
    EXACT("rndd", "f", "floor"),
    EXACT("rndu", "f", "ceil"),
    EXACT("rnde", "f", "roundeven"),
    EXACT("rndz", "f", "trunc"),
    EXACT("ieee.sqrt", "f", "sqrt"),
    APPROXIMATE("sqrt", "f", "sqrt"),
    APPROXIMATE("exp", "f", "exp2"),
    APPROXIMATE("log", "f", "log2"),
    APPROXIMATE("pow", "f=", "pow"),
    APPROXIMATE("sin", "f", "sin"),
    APPROXIMATE("cos", "f", "cos"),
    GENX("inv", "f", .build = reciprocal),
    GENX("rsqrt", "f", .build = reciprocal, .text = "sqrt"),
    GENX("ieee.div", "f=", .build = divide),
    GENX("frc", "f", .build = fraction),
    GENX("sat", "f", .build = saturate),
    GENX("lrp", "f==", .build = interpolate),
    GENX("fptosi.sat", "f", .build = to_integer, .text = "fptosi.sat"),
    GENX("fptoui.sat", "f", .build = to_integer, .text = "fptoui.sat"),
    {0},
};
