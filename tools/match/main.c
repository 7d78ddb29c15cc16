/* match: replaces patterns of legal IR by Gen operations. gen.modify and gen.field are views of a
 * value that emit folds into the instruction which reads them. */
#include "tools/match/match.h"

enum { MAX_DEPTH = 4, WORK_ITEM_BITS = 11 };

static bool has_constant(Value value, LLVMOpcode opcode, uint64_t *number)
{
    return opcode_of(value) == opcode && get_constant(operand(value, 1), number);
}

/* A bound on the bits that an i32 has, when read as unsigned. */
static unsigned significant_bits(Value value, int depth)
{
    uint64_t number;
    if (get_constant(value, &number))
        return number ? 64 - __builtin_clzll(number) : 0;
    if (depth == MAX_DEPTH)
        return 32;
    switch (gen_op_of(value)) {
    case GEN_LOCAL_ID:
    case GEN_LOCAL_SIZE:
    case GEN_ENQUEUED_LOCAL_SIZE: return WORK_ITEM_BITS;
    case GEN_FIELD: return constant_operand(value, 3) ? 32 : constant_operand(value, 2);
    default: break;
    }
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMZExt)
        return 1;
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMAdd && opcode != LLVMLShr &&
        opcode != LLVMShl)
        return 32;
    unsigned left = significant_bits(operand(value, 0), depth + 1);
    if (opcode == LLVMLShr || opcode == LLVMShl) {
        if (!get_constant(operand(value, 1), &number))
            return opcode == LLVMLShr ? left : 32;
        return opcode == LLVMLShr ? left - MIN(left, number) : MIN(left + number, 32);
    }
    unsigned right = significant_bits(operand(value, 1), depth + 1);
    return opcode == LLVMAnd ? MIN(left, right) : MIN(MAX(left, right) + (opcode == LLVMAdd), 32);
}

static Value modify(Value value, unsigned modifiers)
{
    return gen_like(GEN_MODIFY, VALUES(value, word(modifiers)));
}

static Value field(Value value, unsigned start, unsigned width, bool is_signed)
{
    uint64_t shift;
    if (has_constant(value, LLVMLShr, &shift) && shift % width == 0 && start + shift + width <= 32)
        return field(operand(value, 0), start + shift, width, is_signed);
    if (gen_op_of(value) == GEN_FIELD && start + width <= constant_operand(value, 2))
        return field(operand(value, 0), start + constant_operand(value, 1), width, is_signed);
    return gen_like(GEN_FIELD, VALUES(value, word(start), word(width), word(is_signed)));
}

static Value match_logic(Value value, LLVMOpcode opcode)
{
    uint64_t mask = 0;
    get_constant(operand(value, 1), &mask);
    if (opcode == LLVMXor && mask == UINT32_MAX)
        return matched("not-mod", modify(operand(value, 0), MODIFY_INVERT));
    if (opcode == LLVMAnd && (mask == 0xFF || mask == 0xFFFF))
        return matched("narrow-operand", field(operand(value, 0), 0, mask == 0xFF ? 8 : 16, false));
    return ir.device->has_add3_and_bfn ? match_bfn(value) : NULL;
}

static Value match_shift(Value value, LLVMOpcode opcode)
{
    Value shifted = operand(value, 0), count = operand(value, 1);
    uint64_t number, raised = 0;
    if (has_constant(count, LLVMAnd, &number) && number == 31) {
        return matched("shift-count",
                       gen_like(gen_shift(opcode), VALUES(shifted, operand(count, 0))));
    }
    if (opcode == LLVMShl || !get_constant(count, &number) || (number != 16 && number != 24))
        return NULL;
    unsigned width = 32 - number;
    if (has_constant(shifted, LLVMShl, &raised) && raised <= number && raised % width == 0)
        shifted = operand(shifted, 0);
    else
        raised = 0;
    return matched("narrow-operand", field(shifted, number - raised, width, opcode == LLVMAShr));
}

static bool is_word(Value value)
{
    uint64_t number;
    if (get_constant(value, &number))
        return number <= UINT16_MAX || (int32_t)number == (int16_t)number;
    return gen_op_of(value) == GEN_FIELD && constant_operand(value, 2) == 16;
}

/* The multiplier takes a dword and a word; two dwords cost three instructions. */
static Value match_multiply(Value value)
{
    for (int i = 1; i >= 0; i--) {
        Value factor = operand(value, i);
        if (!is_word(factor) && !is_disabled("narrow-operand") && significant_bits(factor, 0) <= 16)
            factor = matched("narrow-operand",
                             gen_like(GEN_FIELD, VALUES(factor, word(0), word(16), word(false))));
        if (is_word(factor)) {
            LLVMSetOperand(value, 0, operand(value, !i));
            LLVMSetOperand(value, 1, factor);
            break;
        }
    }
    return NULL;
}

static Value match_integer_mad(Value value)
{
    for (int i = 1; i >= 0; i--) {
        Value term = operand(value, i), addend = operand(value, !i);
        uint64_t shift;
        if (!can_fold(term, value) || LLVMIsConstant(addend))
            continue;
        if (opcode_of(term) == LLVMMul && is_word(operand(term, 1)))
            return matched("mad-int",
                           gen_like(GEN_MAD, VALUES(operand(term, 0), operand(term, 1), addend)));
        if (has_constant(term, LLVMShl, &shift) && shift < 16)
            return matched("mad-int",
                           gen_like(GEN_MAD, VALUES(operand(term, 0), word(1 << shift), addend)));
    }
    return NULL;
}

static Value match_add3(Value value, bool subtracts)
{
    for (int i = 0; i < 2 - subtracts; i++) {
        Value inner = operand(value, i), last = operand(value, !i);
        LLVMOpcode opcode = opcode_of(inner);
        if ((opcode != LLVMAdd && opcode != LLVMSub) || !can_fold(inner, value))
            continue;
        Value middle = operand(inner, 1);
        if (opcode == LLVMSub)
            middle = modify(middle, MODIFY_NEGATE);
        if (subtracts)
            last = modify(last, MODIFY_NEGATE);
        return matched("add3", gen_like(GEN_ADD3, VALUES(operand(inner, 0), middle, last)));
    }
    return NULL;
}

static Value match_integer_add(Value value, bool subtracts)
{
    Value mad = ir.device->has_integer_mad && !subtracts ? match_integer_mad(value) : NULL;
    return mad || !ir.device->has_add3_and_bfn ? mad : match_add3(value, subtracts);
}

static bool may_contract(Value value)
{
    return LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

static Value match_real_add(Value value, bool subtracts)
{
    for (int i = 0; i < 2; i++) {
        Value product = operand(value, i), addend = operand(value, !i);
        if (opcode_of(product) != LLVMFMul || !can_fold(product, value))
            continue;
        if (!may_contract(value) || !may_contract(product)) {
            report_missed("mad", value, "contraction is off");
            continue;
        }
        Value factor = operand(product, 0);
        if (subtracts && i)
            factor = modify(factor, MODIFY_NEGATE);
        else if (subtracts)
            addend = modify(addend, MODIFY_NEGATE);
        return matched("mad", gen_like(GEN_MAD, VALUES(factor, operand(product, 1), addend)));
    }
    return NULL;
}

/* Saturation sends NaN to 0, and so does only this order of max and min. */
static Value match_clamp(Value value)
{
    Value inner = operand(value, 0);
    if (operand(value, 1) != real(ir.f32, 1) || gen_op_of(inner) != GEN_FMAX ||
        operand(inner, 1) != real(ir.f32, 0))
        return NULL;
    return matched("sat-float", gen_like(GEN_SATURATE, VALUES(operand(inner, 0))));
}

/* An address that is another plus a constant is cheaper to make again than to keep. Kept, the
 * addresses of a struct that is loaded before a loop and stored after it double the pressure. */
static void sink_address(Value access)
{
    Value address = operand(access, ACCESS_LOW);
    uint64_t offset;
    if (LLVMIsAInstruction(address) && has_constant(address, LLVMAdd, &offset) &&
        LLVMIsConstant(operand(access, ACCESS_HIGH)) && !is_disabled("mem-address") &&
        LLVMGetInstructionParent(address) != LLVMGetInstructionParent(access))
        LLVMSetOperand(access, ACCESS_LOW,
                       matched("mem-address", binary_with(LLVMAdd, operand(address, 0), offset)));
}

static Value match_call(Value value)
{
    Value first = operand(value, 0);
    switch (gen_op_of(value)) {
    case GEN_ABS:
        return type_of(value) != ir.i32 ? matched("src-mod", modify(first, MODIFY_ABSOLUTE)) : NULL;
    case GEN_LOAD:
    case GEN_STORE: sink_address(value); return NULL;
    case GEN_FMIN: return match_clamp(value);
    case GEN_INV: /* both are approximate already */
        return gen_op_of(first) == GEN_SQRT
                   ? matched("rsqrt", gen_like(GEN_RSQ, VALUES(operand(first, 0))))
                   : NULL;
    default: return NULL;
    }
}

static Value match(Value value)
{
    LLVMOpcode opcode = opcode_of(value);
    switch (opcode) {
    case LLVMFNeg: return matched("src-mod", modify(operand(value, 0), MODIFY_NEGATE));
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return type_of(value) == ir.i32 ? match_logic(value, opcode) : NULL;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return match_shift(value, opcode);
    case LLVMMul: return match_multiply(value);
    case LLVMAdd:
    case LLVMSub: return match_integer_add(value, opcode == LLVMSub);
    case LLVMFAdd:
    case LLVMFSub: return match_real_add(value, opcode == LLVMFSub);
    case LLVMCall: return match_call(value);
    default: return NULL;
    }
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_MATCH, argc, argv, NULL);
    FOR_KERNELS (kernel) {
        report_select(kernel);
        FOR_CODE (instruction, kernel) {
            build_before(instruction);
            Value replacement = match(instruction);
            if (replacement)
                replace(instruction, replacement);
        }
        remove_dead_code(kernel);
    }
    return stage_end();
}
