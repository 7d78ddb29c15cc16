/* Integers of any width on 32-bit words. The builder drops the terms that are known to be zero,
 * and the words that nothing uses die afterwards. */
#include "tools/lower/split.h"

#include <string.h>

Value extend_word(Value word, unsigned width, bool is_signed)
{
    if (width >= 32)
        return word;
    if (is_signed)
        return binary_with(LLVMAShr, binary_with(LLVMShl, word, 32 - width), 32 - width);
    return binary_with(LLVMAnd, word, (1U << width) - 1);
}

static Value sign_word(Value top, bool is_signed)
{
    return is_signed ? binary_with(LLVMAShr, top, 31) : word(0);
}

void resize_words(Value *result, unsigned width, const Value *x, unsigned x_width, bool is_signed)
{
    unsigned count = word_count(width), top = word_count(x_width) - 1;
    memcpy(result, x, MIN(count, top + 1) * sizeof *x);
    if (width <= x_width)
        return;
    result[top] = x_width == 1 ? resize(x[0], ir.i32, is_signed)
                               : extend_word(x[top], x_width - 32 * top, is_signed);
    for (unsigned i = top + 1; i < count; i++)
        result[i] = i == top + 1 ? sign_word(result[top], is_signed) : result[i - 1];
}

/* A copy with no garbage in its top word. */
static Value *cleaned(const Value *x, unsigned width, bool is_signed)
{
    Value *result = new_parts(word_count(width));
    resize_words(result, round_up(width, 32), x, width, is_signed);
    return result;
}

/* A true comparison is all ones in a register, so a carry is subtracted and a borrow added. */
static void add_words(Value *result, const Value *x, const Value *y, unsigned count, bool subtracts)
{
    Value carry = constant(ir.i1, 0);
    for (unsigned i = 0; i < count; i++) {
        Value left = x[i], right = y[i], plain = binary(subtracts ? LLVMSub : LLVMAdd, left, right);
        result[i] = binary(subtracts ? LLVMAdd : LLVMSub, plain, cast(LLVMSExt, carry, ir.i32));
        if (i + 1 == count)
            break;
        if (LLVMIsNull(right))
            carry = constant(ir.i1, 0);
        else
            carry = subtracts ? compare(LLVMIntULT, left, right) : compare(LLVMIntULT, plain, left);
        carry =
            binary(LLVMOr, carry, compare(subtracts ? LLVMIntUGT : LLVMIntULT, result[i], plain));
    }
}

static bool is_sign_of(Value high, Value low)
{
    if (LLVMIsAConstantInt(low))
        return high == sign_word(low, true);
    return opcode_of(high) == LLVMAShr && operand(high, 0) == low &&
           is_constant(operand(high, 1), 31);
}

static Value high_product(Value x, Value y)
{
    uint64_t factor;
    if (LLVMIsConstant(x) && !LLVMIsConstant(y))
        return high_product(y, x);
    if (!get_constant(y, &factor) || factor & (factor - 1))
        return gen_like(GEN_UMULH, VALUES(x, y));
    return factor <= 1 ? word(0) : binary_with(LLVMLShr, x, 32 - __builtin_ctzll(factor));
}

static void multiply_words(Value *result, const Value *x, const Value *y, unsigned count)
{
    if (count > 1)
        report_rewrite("mul64");
    if (count == 2 && is_sign_of(x[1], x[0]) && is_sign_of(y[1], y[0])) {
        result[0] = binary(LLVMMul, x[0], y[0]);
        result[1] = gen_like(GEN_SMULH, VALUES(x[0], y[0]));
        return;
    }
    Value *lows = new_parts(count), *highs = new_parts(count);
    for (unsigned i = 0; i < count; i++)
        result[i] = word(0);
    for (unsigned row = 0; row < count; row++) {
        for (unsigned i = 0; i < count; i++) {
            lows[i] = i < row ? word(0) : binary(LLVMMul, x[i - row], y[row]);
            highs[i] = i <= row ? word(0) : high_product(x[i - row - 1], y[row]);
        }
        add_words(result, result, lows, count, false);
        add_words(result, result, highs, count, false);
    }
}

/* Shifts by less than 32 bits. */
static void shift_bits(LLVMOpcode opcode, Value *result, const Value *x, unsigned count, Value bits)
{
    bool left = opcode == LLVMShl;
    LLVMOpcode inward = left ? LLVMShl : LLVMLShr, outward = left ? LLVMLShr : LLVMShl;
    uint64_t fixed;
    for (unsigned i = 0; i < count; i++) {
        if (i == (left ? 0 : count - 1)) {
            result[i] = binary(opcode, x[i], bits);
            continue;
        }
        Value neighbour = x[left ? i - 1 : i + 1];
        if (get_constant(bits, &fixed)) {
            neighbour = fixed ? binary_with(outward, neighbour, 32 - fixed) : word(0);
        } else { /* in two steps, as a shift by 32 is none */
            neighbour = binary_with(outward, neighbour, 1);
            neighbour = binary(outward, neighbour, binary_with(LLVMXor, bits, 31));
        }
        result[i] = binary(LLVMOr, binary(inward, x[i], bits), neighbour);
    }
}

static void shift_words(LLVMOpcode opcode, Value *result, const Value *x, Value amount,
                        unsigned width)
{
    unsigned count = word_count(width);
    bool left = opcode == LLVMShl;
    if (!left)
        x = cleaned(x, width, opcode == LLVMAShr);
    amount = extend_word(amount, width, false);
    shift_bits(opcode, result, x, count, count > 1 ? binary_with(LLVMAnd, amount, 31) : amount);
    for (unsigned step = 1; step < count; step *= 2) {
        Value moves = compare_with(LLVMIntNE, binary_with(LLVMAnd, amount, 32 * step), 0);
        Value filler = sign_word(x[count - 1], opcode == LLVMAShr);
        for (unsigned n = 0; n < count; n++) {
            unsigned i = left ? count - 1 - n : n;
            Value moved = n + step < count ? result[left ? i - step : i + step] : filler;
            result[i] = choose(moves, moved, result[i]);
        }
    }
}

void combine_words(LLVMOpcode opcode, Value *result, const Value *x, const Value *y, unsigned width)
{
    unsigned count = word_count(width);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: add_words(result, x, y, count, opcode == LLVMSub); break;
    case LLVMMul: multiply_words(result, x, y, count); break;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: shift_words(opcode, result, x, y[0], width); break;
    default:
        for (unsigned i = 0; i < count; i++)
            result[i] = binary(opcode, x[i], y[i]);
    }
}

Value compare_words(LLVMIntPredicate predicate, const Value *x, const Value *y, unsigned width)
{
    enum { SIGNED_OFFSET = LLVMIntSGT - LLVMIntUGT };
    unsigned count = word_count(width);
    bool is_signed = predicate >= LLVMIntSGT;
    x = cleaned(x, width, is_signed);
    y = cleaned(y, width, is_signed);
    if (count == 1)
        return compare(predicate, x[0], y[0]);

    LLVMIntPredicate low = is_signed ? predicate - SIGNED_OFFSET : predicate;
    LLVMIntPredicate strict = low == LLVMIntUGE ? LLVMIntUGT : low == LLVMIntULE ? LLVMIntULT : low;
    Value result = compare(low, x[0], y[0]);
    for (unsigned i = 1; i < count; i++) {
        Value decides =
            compare(is_signed && i + 1 == count ? strict + SIGNED_OFFSET : strict, x[i], y[i]);
        if (predicate != LLVMIntEQ && predicate != LLVMIntNE)
            result = binary(LLVMAnd, result, compare(LLVMIntEQ, x[i], y[i]));
        result = binary(predicate == LLVMIntEQ ? LLVMAnd : LLVMOr, result, decides);
    }
    return result;
}
