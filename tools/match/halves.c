/* Arithmetic on halves, which lower has done on floats between conversions. */
#include "tools/match/match.h"

#include <math.h>

/* Returns false if no half has that value. */
static bool bits_as_half(double number, uint32_t *bits)
{
    enum { LEAST_EXPONENT = -14, FRACTION_BITS = 10, LARGEST = 65504 };
    double size = fabs(number);
    if (!(size <= LARGEST))
        return false;
    int exponent = size ? MAX(ilogb(size), LEAST_EXPONENT) : LEAST_EXPONENT;
    double units = ldexp(size, FRACTION_BITS - exponent);
    *bits = (signbit(number) ? 0x8000 : 0) + ((exponent - LEAST_EXPONENT) << FRACTION_BITS) +
            (uint32_t)units;
    return units == (uint32_t)units;
}

/* The word that holds it, or NULL if the float may be no half. */
static Value as_half(Value x, bool *is_negated)
{
    LLVMBool inexact;
    uint32_t bits;
    if (gen_op_of(x) == GEN_MODIFY && is_constant(operand(x, 1), MODIFY_NEGATE)) {
        *is_negated = !*is_negated;
        x = operand(x, 0);
    }
    if (LLVMIsAConstantFP(x))
        return bits_as_half(LLVMConstRealGetDouble(x, &inexact), &bits) ? word(bits) : NULL;
    return gen_op_of(x) == GEN_FROM_HALF ? operand(x, 0) : NULL;
}

/* Rounding a mad once, and not twice, is a contraction. */
static GenOp half_form(Value x)
{
    if (gen_op_of(x) == GEN_MAD)
        return ir.device->has_half_mad && has_flags(x, LLVMFastMathAllowContract) && !is_precise()
                   ? GEN_HALF_MAD
                   : GEN_NONE;
    return opcode_of(x) == LLVMFMul                               ? GEN_HALF_MUL
           : opcode_of(x) == LLVMFAdd || opcode_of(x) == LLVMFSub ? GEN_HALF_ADD
                                                                  : GEN_NONE;
}

Value match_half_arithmetic(Value rounding)
{
    Value x = operand(rounding, 0), operands[4];
    GenOp op = half_form(x);
    if (!op || !can_fold(x, rounding))
        return NULL;
    unsigned count = gen_operations[op].operands - 1, negations = 0;
    for (unsigned i = 0; i < count; i++) {
        bool is_negated = i && opcode_of(x) == LLVMFSub;
        operands[i] = as_half(operand(x, i), &is_negated);
        if (!operands[i])
            return NULL;
        negations |= is_negated << i;
    }
    operands[count] = word(negations);
    return matched("half-native", gen_like(op, count + 1, operands));
}
