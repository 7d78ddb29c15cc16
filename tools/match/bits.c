/* How large an integer can be. */
#include "tools/match/match.h"

enum { MAX_DEPTH = 4, WORK_ITEM_BITS = 11 };

static unsigned bits_within(Value value, int depth)
{
    uint64_t number;
    if (get_constant(value, &number))
        return number ? 64 - __builtin_clzll(number) : 0;
    if (depth == MAX_DEPTH)
        return 32;
    switch (gen_op_of(value)) {
    case GEN_LOCAL_ID:
    case GEN_LOCAL_SIZE:
    case GEN_ENQUEUED_LOCAL_SIZE:
    case GEN_LANE:
    case GEN_SUB_GROUP_ID: return WORK_ITEM_BITS;
    case GEN_NARROW:
        return constant_operand(value, 2) & NARROW_TO_SIGNED ? 32 : constant_operand(value, 1);
    case GEN_FIELD: return constant_operand(value, 3) ? 32 : constant_operand(value, 2);
    default: break;
    }
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMZExt)
        return 1;
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMAdd && opcode != LLVMLShr &&
        opcode != LLVMShl)
        return 32;
    unsigned left = bits_within(operand(value, 0), depth + 1);
    if (opcode == LLVMLShr || opcode == LLVMShl) {
        if (!get_constant(operand(value, 1), &number))
            return opcode == LLVMLShr ? left : 32;
        return opcode == LLVMLShr ? left - MIN(left, number) : MIN(left + number, 32);
    }
    unsigned right = bits_within(operand(value, 1), depth + 1);
    return opcode == LLVMAnd ? MIN(left, right) : MIN(MAX(left, right) + (opcode == LLVMAdd), 32);
}

unsigned significant_bits(Value value)
{
    return bits_within(value, 0);
}

unsigned signed_bits(Value value)
{
    uint64_t number;
    if (get_constant(value, &number))
        return 32 - __builtin_clrsb(number);
    if (has_constant(value, LLVMAShr, &number) && number < 32)
        return 32 - number;
    return MIN(significant_bits(value) + 1, 32);
}
