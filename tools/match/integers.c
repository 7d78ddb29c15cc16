/* Integer patterns. gen.modify and gen.field are views of a value, which emit folds into the
 * instruction that reads them. */
#include "tools/match/match.h"

static bool cannot_wrap(Value sum, bool is_signed)
{
    return is_signed ? LLVMGetNSW(sum) : LLVMGetNUW(sum);
}

/* (a + b + 1) >> 1, with the 1 at either level. */
Value match_average(Value shift)
{
    Value sum = operand(shift, 0);
    bool is_signed = opcode_of(shift) == LLVMAShr;
    if (!is_constant(operand(shift, 1), 1) || opcode_of(sum) != LLVMAdd || !can_fold(sum, shift))
        return NULL;
    for (int i = 0; i < 2; i++) {
        Value inner = operand(sum, i), other = operand(sum, !i);
        if (opcode_of(inner) != LLVMAdd || !can_fold(inner, shift) ||
            !(is_constant(other, 1) || is_constant(operand(inner, 1), 1)))
            continue;
        Value a = operand(inner, 0), b = is_constant(other, 1) ? operand(inner, 1) : other;
        unsigned (*bits)(Value) = is_signed ? signed_bits : significant_bits;
        if ((cannot_wrap(sum, is_signed) && cannot_wrap(inner, is_signed)) ||
            MAX(bits(a), bits(b)) < 32)
            return matched("avg", gen_like(is_signed ? GEN_AVG : GEN_UAVG, VALUES(a, b)));
        report_missed("avg", shift, "the sum may overflow");
    }
    return NULL;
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

static Value match_field(Value value, Value view)
{
    bool is_operand = false;
    FOR_USERS (user, value)
        is_operand |=
            opcode_of(user) == LLVMAdd || opcode_of(user) == LLVMSub || opcode_of(user) == LLVMMul;
    return matched(
        is_operand && is_constant(operand(view, 2), 16) ? "narrow-operand" : "subword-src", view);
}

Value match_logic(Value value)
{
    LLVMOpcode opcode = opcode_of(value);
    uint64_t mask = 0;
    get_constant(operand(value, 1), &mask);
    if (opcode == LLVMXor && mask == UINT32_MAX)
        return matched("not-mod", modify(operand(value, 0), MODIFY_INVERT));
    if (opcode == LLVMAnd && (mask == 0xFF || mask == 0xFFFF))
        return match_field(value, field(operand(value, 0), 0, mask == 0xFF ? 8 : 16, false));
    return ir.device->has_add3_and_bfn ? match_bfn(value) : NULL;
}

Value match_shift(Value value)
{
    LLVMOpcode opcode = opcode_of(value);
    Value shifted = operand(value, 0), count = operand(value, 1);
    uint64_t number, raised = 0;
    if (has_constant(count, LLVMAnd, &number) && number == 31)
        return matched("shift-count",
                       gen_like(gen_shift(opcode), VALUES(shifted, operand(count, 0))));
    if (opcode == LLVMShl || !get_constant(count, &number) || (number != 16 && number != 24))
        return NULL;
    unsigned width = 32 - number;
    if (has_constant(shifted, LLVMShl, &raised) && raised <= number && raised % width == 0)
        shifted = operand(shifted, 0);
    else
        raised = 0;
    return match_field(value, field(shifted, number - raised, width, opcode == LLVMAShr));
}

static bool is_word(Value value)
{
    uint64_t number;
    if (get_constant(value, &number))
        return number <= UINT16_MAX || (int32_t)number == (int16_t)number;
    return gen_op_of(value) == GEN_FIELD && constant_operand(value, 2) == 16;
}

/* The multiplier takes a dword and a word; two dwords cost three instructions. */
Value match_multiply(Value value)
{
    for (int i = 1; i >= 0; i--) {
        Value factor = operand(value, i);
        if (!is_word(factor) && !is_disabled("narrow-operand") && significant_bits(factor) <= 16)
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
        if (opcode_of(term) == LLVMMul)
            report_missed("mad-int", value, "neither factor is known to fit 16 bits");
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

Value match_integer_add(Value value)
{
    bool subtracts = opcode_of(value) == LLVMSub;
    FOR_USERS (user, value)
        if (gen_op_of(user) == GEN_NARROW && constant_operand(user, 2) & NARROW_EXACT_SUM)
            return NULL;
    for (int i = 1; i >= subtracts && !is_disabled("bool-add"); i--) {
        Value one = operand(value, i); /* a true boolean is -1 already */
        if (opcode_of(one) == LLVMZExt && has_one_use(one) && !LLVMIsConstant(operand(value, !i)))
            return matched("bool-add", binary(subtracts ? LLVMAdd : LLVMSub, operand(value, !i),
                                              cast(LLVMSExt, operand(one, 0), ir.i32)));
    }
    Value mad = ir.device->has_integer_mad && !subtracts ? match_integer_mad(value) : NULL;
    return mad || !ir.device->has_add3_and_bfn ? mad : match_add3(value, subtracts);
}

/* Calls an operation with a high and a low result, gives the low one to the users of `low`, and
 * returns the high one. */
static Value replace_halves(const char *id, Value low, GenOp op, unsigned count, Value *operands)
{
    if (is_disabled(id))
        return NULL;
    Type halves = LLVMStructTypeInContext(ir.context, (Type[]){ir.i32, ir.i32}, 2, false);
    Value both = gen_call(op, halves, count, operands);
    LLVMReplaceAllUsesWith(low, keep_varying(LLVMBuildExtractValue(ir.builder, both, 1, "")));
    return matched(id, LLVMBuildExtractValue(ir.builder, both, 0, ""));
}

/* The instruction shortly before `high` that has this opcode and these operands, if nothing but
 * `allowed` uses it in between. */
static Value find_low_half(Value high, LLVMOpcode opcode, Value x, Value y, Value allowed)
{
    enum { REACH = 8 };
    Value low = high;
    for (int distance = 0; distance < REACH && (low = LLVMGetPreviousInstruction(low));
         distance++) {
        if (opcode_of(low) != opcode ||
            !((operand(low, 0) == x && operand(low, 1) == y) ||
              (opcode != LLVMSub && operand(low, 0) == y && operand(low, 1) == x)))
            continue;
        for (Value between = low; between != high; between = LLVMGetNextInstruction(between))
            for (int i = 0; between != allowed && i < LLVMGetNumOperands(between); i++)
                if (operand(between, i) == low)
                    return NULL;
        return LLVMGetFirstUse(low) ? low : NULL;
    }
    return NULL;
}

Value match_wide_product(Value value)
{
    GenOp op = gen_op_of(value);
    if (op != GEN_SMULH && op != GEN_UMULH)
        return NULL;
    Value x = operand(value, 0), y = operand(value, 1);
    Value low = is_word(x) || is_word(y) ? NULL : find_low_half(value, LLVMMul, x, y, NULL);
    return low ? replace_halves("mul-wide", low, GEN_MUL_WIDE, VALUES(x, y, word(op == GEN_SMULH)))
               : NULL;
}

/* lower subtracts a carry, a + b < a, and adds a borrow, a < b: true is all ones. */
Value match_carry(Value value)
{
    Value mask = operand(value, 1);
    Value test = opcode_of(mask) == LLVMSExt && can_fold(mask, value) ? operand(mask, 0) : NULL;
    if (!test || !LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntULT ||
        !can_fold(test, value))
        return NULL;
    bool borrows = opcode_of(value) == LLVMAdd;
    Value x = operand(test, 0), y = operand(test, 1);
    if (!borrows) {
        if (opcode_of(x) != LLVMAdd || (operand(x, 0) != y && operand(x, 1) != y))
            return NULL;
        x = operand(x, operand(x, 0) == y);
    }
    Value low = find_low_half(value, borrows ? LLVMSub : LLVMAdd, x, y, test);
    return low && low != operand(value, 0)
               ? replace_halves("pair", low, GEN_ADD_WIDE,
                                VALUES(x, y, operand(value, 0), word(borrows)))
               : NULL;
}

/* An address that is another plus a constant is cheaper to make again than to keep. Kept, the
 * addresses of a struct that is loaded before a loop and stored after it double the pressure. */
Value match_address(Value access)
{
    const char *id = gen_operations[gen_op_of(access)].kind == GEN_KIND_CONVERGENT ? "block-address"
                                                                                   : "mem-address";
    Value address = operand(access, ACCESS_LOW);
    uint64_t offset;
    if (LLVMIsAInstruction(address) && has_constant(address, LLVMAdd, &offset) &&
        LLVMIsConstant(operand(access, ACCESS_HIGH)) && !is_disabled(id) &&
        LLVMGetInstructionParent(address) != LLVMGetInstructionParent(access))
        LLVMSetOperand(access, ACCESS_LOW,
                       matched(id, binary_with(LLVMAdd, operand(address, 0), offset)));
    return NULL;
}
