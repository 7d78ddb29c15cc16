/* Patterns of comparisons and selects. */
#include "tools/match/match.h"

static bool negates(Value value, Value x)
{
    return opcode_of(value) == LLVMFNeg
               ? operand(value, 0) == x
               : opcode_of(value) == LLVMSub && is_constant(operand(value, 0), 0) &&
                     operand(value, 1) == x;
}

/* 1 for greater, -1 for less, with or without equal; else 0. */
static int direction_of(Value comparison)
{
    if (LLVMIsAFCmpInst(comparison)) {
        LLVMRealPredicate predicate = LLVMGetFCmpPredicate(comparison);
        return (predicate & LLVMRealOGT ? 1 : 0) - (predicate & LLVMRealOLT ? 1 : 0);
    }
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    return predicate < LLVMIntUGT ? 0 : (predicate - LLVMIntUGT) & 2 ? -1 : 1;
}

/* A minimum or maximum of integers, or an absolute value: that of -0 has the other sign. */
Value match_extreme(Value select)
{
    Value test = operand(select, 0), a = operand(select, 1), b = operand(select, 2);
    int direction = LLVMIsACmpInst(test) ? direction_of(test) : 0;
    if (!direction)
        return NULL;
    Value x = operand(test, 0), y = operand(test, 1);
    bool is_real = LLVMIsAFCmpInst(test),
         is_signed = !is_real && LLVMGetICmpPredicate(test) >= LLVMIntSGT;
    bool picks_greater = (a == x) == (direction > 0);
    if (!is_real && ((a == x && b == y) || (a == y && b == x)))
        return gen_like(picks_greater ? (is_signed ? GEN_SMAX : GEN_UMAX)
                                      : (is_signed ? GEN_SMIN : GEN_UMIN),
                        VALUES(x, y));
    if (!LLVMIsNull(y) || !((a == x && negates(b, x)) || (b == x && negates(a, x))) ||
        !(is_signed || has_flags(select, LLVMFastMathNoSignedZeros)))
        return NULL;
    Value size = gen_like(GEN_ABS, VALUES(x));
    return picks_greater ? size
           : is_real     ? LLVMBuildFNeg(ir.builder, size, "")
                         : binary(LLVMSub, word(0), size);
}

/* A true comparison is all ones, so it masks the bits of 1.0 without a flag. */
Value match_boolean_real(Value value)
{
    Value test = operand(value, 0), one = real(ir.f32, 1);
    if (type_of(value) != ir.f32 ||
        (opcode_of(value) == LLVMSelect ? operand(value, 1) != one || !LLVMIsNull(operand(value, 2))
                                        : opcode_of(test) != LLVMZExt))
        return NULL;
    Value mask = cast(LLVMSExt, opcode_of(value) == LLVMSelect ? test : operand(test, 0), ir.i32);
    return matched(
        "bool-to-float",
        cast(LLVMBitCast, binary(LLVMAnd, mask, cast(LLVMBitCast, one, ir.i32)), ir.f32));
}

static bool is_comparison(Value value)
{
    return gen_op_of(value) == GEN_TEST ||
           (LLVMIsACmpInst(value) && type_of(operand(value, 0)) != ir.f64);
}

typedef struct {
    GenOp op; /* GEN_NONE if it is no conjunction or disjunction */
    Value sides[2];
} Junction;

static Value thawed(Value value)
{
    return opcode_of(value) == LLVMFreeze && has_one_use(value) ? operand(value, 0) : value;
}

static Junction junction_of(Value value)
{
    LLVMOpcode opcode = type_of(value) == ir.i1 ? opcode_of(value) : 0;
    if (opcode == LLVMAnd || opcode == LLVMOr)
        return (Junction){opcode == LLVMAnd ? GEN_BOTH : GEN_EITHER,
                          {operand(value, 0), thawed(operand(value, 1))}};
    if (opcode == LLVMSelect && is_constant(operand(value, 2), 0))
        return (Junction){GEN_BOTH, {operand(value, 0), operand(value, 1)}};
    if (opcode == LLVMSelect && is_constant(operand(value, 1), 1))
        return (Junction){GEN_EITHER, {operand(value, 0), operand(value, 2)}};
    return (Junction){0};
}

static bool can_extend_chain(Value comparison, Value junction)
{
    return is_comparison(comparison) && can_fold(comparison, junction) && is_varying(comparison);
}

static bool can_start_chain(Value earlier, Value junction)
{
    GenOp op = gen_op_of(earlier);
    return (LLVMIsACmpInst(earlier) || op == GEN_TEST || op == GEN_BOTH || op == GEN_EITHER) &&
           can_fold(earlier, junction);
}

static bool stays_in_flag(Value boolean, int depth);

/* Whether `user` will become the next link after `boolean`, or take it as its comparison. */
static bool goes_on_in_chain(Value boolean, Value user, int depth)
{
    enum { LONGEST_CHAIN = 8 };
    Junction junction = junction_of(user);
    Value other = junction.sides[junction.sides[0] == thawed(boolean)];
    return junction.op && depth < LONGEST_CHAIN && has_one_use(boolean) &&
           !is_disabled("bool-op") &&
           (can_extend_chain(other, user) ||
            (is_comparison(thawed(boolean)) && can_start_chain(other, user))) &&
           stays_in_flag(user, depth + 1);
}

/* Whether a flag is all that its users need. Making a boolean from one takes two instructions. */
static bool stays_in_flag(Value boolean, int depth)
{
    FOR_USERS (user, boolean) {
        bool is_predicate = LLVMIsABranchInst(user) || gen_op_of(user) == GEN_PREDICATED ||
                            gen_op_of(user) == GEN_MASK ||
                            (LLVMIsASelectInst(user) && type_of(user) != ir.i1);
        if (LLVMGetInstructionParent(user) != LLVMGetInstructionParent(boolean) ||
            !(is_predicate || (thawed(user) == boolean ? stays_in_flag(user, depth)
                                                       : goes_on_in_chain(boolean, user, depth))))
            return false;
    }
    return true;
}

/* Of a sum that wraps, only equality is sure to be that of the cut result. */
Value match_test(Value comparison)
{
    Value x = operand(comparison, 0);
    LLVMOpcode opcode = opcode_of(x);
    bool is_real = LLVMIsAFCmpInst(comparison),
         is_logic = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
    unsigned predicate = is_real ? (unsigned)LLVMGetFCmpPredicate(comparison)
                                 : (unsigned)LLVMGetICmpPredicate(comparison);
    bool can_test = is_real ? type_of(x) == ir.f32 && (opcode == LLVMFAdd || opcode == LLVMFSub)
                            : (is_logic || opcode == LLVMAdd || opcode == LLVMSub) &&
                                  (!direction_of(comparison) ||
                                   (predicate >= LLVMIntSGT && (is_logic || LLVMGetNSW(x))));
    if (!can_test || !LLVMIsNull(operand(comparison, 1)) || !can_fold(x, comparison) ||
        !is_varying(x) || !stays_in_flag(comparison, 0))
        return NULL;
    return matched("cond-mod", gen_call(GEN_TEST, ir.i1, VALUES(x, word(predicate))));
}

Value match_chain(Value value)
{
    Junction junction = junction_of(value);
    for (int i = 1; junction.op && i >= 0; i--) {
        Value last = junction.sides[i], earlier = junction.sides[!i];
        if (can_extend_chain(last, value) && can_start_chain(earlier, value) &&
            stays_in_flag(value, 0))
            return matched("bool-op", gen_like(junction.op, VALUES(earlier, last)));
    }
    return NULL;
}

static bool can_predicate(Value value, Value select)
{
    GenOp op = gen_op_of(value);
    LLVMOpcode opcode = opcode_of(value);
    bool is_one_instruction = op == GEN_MAD || op == GEN_ADD3 || (op >= GEN_SHL && op <= GEN_ASR) ||
                              gen_shift(opcode) ||
                              (opcode >= LLVMAdd && opcode <= LLVMFMul && opcode != LLVMMul) ||
                              (opcode >= LLVMAnd && opcode <= LLVMXor);
    return is_one_instruction && can_fold(value, select) && is_varying(value);
}

/* Whether nothing after the select needs `kept`, as far as is easy to see. */
static bool ends_at(Value kept, Value select, Value changed)
{
    enum { NEARBY = 32 };
    FOR_USERS (user, kept) {
        Value earlier = select;
        for (int i = 0; earlier && earlier != user && i < NEARBY; i++)
            earlier = LLVMGetPreviousInstruction(earlier);
        if ((earlier != user || LLVMIsAPHINode(user)) && user != changed &&
            user != operand(select, 0))
            return false;
    }
    return is_varying(kept);
}

static bool is_plain_variable(Value value)
{
    return !LLVMIsConstant(value) && gen_op_of(value) != GEN_MODIFY &&
           gen_op_of(value) != GEN_FIELD;
}

Value match_choice(Value select)
{
    Value test = operand(select, 0), a = operand(select, 1), b = operand(select, 2);
    if (type_of(select) == ir.f64 || !is_plain_variable(a) || !is_plain_variable(b))
        return NULL;
    for (int i = 0; i < 2 && !is_disabled("pred-select"); i++) {
        Value changed = i ? b : a, kept = i ? a : b;
        if (!can_predicate(changed, select) || !ends_at(kept, select, changed))
            continue;
        test = i ? invert(test) : test;
        return matched("pred-select",
                       gen_call(GEN_PREDICATED, type_of(select), VALUES(test, changed, kept)));
    }
    enum { SECOND_IF_FIRST_ELSE_THIRD = 0xD8 };
    if (!ir.device->has_add3_and_bfn || type_of(select) != ir.i32 || !LLVMIsAICmpInst(test) ||
        !can_fold(test, select))
        return NULL;
    return matched("cmp-select", gen_like(GEN_BFN, VALUES(cast(LLVMSExt, test, ir.i32), a, b,
                                                          word(SECOND_IF_FIRST_ELSE_THIRD))));
}
