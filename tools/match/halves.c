/* Arithmetic on halves, which lower has done on floats between conversions. */
#include "tools/match/match.h"

/* The word that holds it, or NULL if the float may be no half. */
static Value as_half(Value x, bool *is_negated)
{
    if (gen_op_of(x) == GEN_MODIFY && is_constant(operand(x, 1), MODIFY_NEGATE)) {
        *is_negated = !*is_negated;
        x = operand(x, 0);
    }
    if (LLVMIsAConstantFP(x)) {
        Value half = cast(LLVMFPTrunc, x, LLVMHalfTypeInContext(ir.context));
        bool is_exact = cast(LLVMFPExt, half, ir.f32) == x;
        return is_exact ? resize(cast(LLVMBitCast, half, ir.i16), ir.i32, false) : NULL;
    }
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
