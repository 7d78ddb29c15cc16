/* Integer division and remainder. */
#include "lib/ir/stage.h"
#include "tools/lower/lower.h"

/* x / d is the high half of x times a scaled reciprocal (Granlund and Montgomery, 1994). */
static Value divide_unsigned_by(Value x, uint32_t divisor)
{
    if (!(divisor & (divisor - 1)))
        return binary_with(LLVMLShr, x, __builtin_ctz(divisor));
    unsigned shift = 31 - __builtin_clz(divisor);
    uint64_t scale = UINT64_C(1) << (32 + shift), factor = scale / divisor + 1;
    if (factor * divisor - scale <= UINT64_C(1) << shift)
        return binary_with(LLVMLShr, gen_like(GEN_UMULH, VALUES(x, constant(type_of(x), factor))),
                           shift);
    /* The factor needs 33 bits, and its top one is added by hand. */
    factor = (((UINT64_C(2) << shift) - divisor) << 32) / divisor + 1;
    Value high = gen_like(GEN_UMULH, VALUES(x, constant(type_of(x), factor)));
    Value half = binary_with(LLVMLShr, binary(LLVMSub, x, high), 1);
    return binary_with(LLVMLShr, binary(LLVMAdd, half, high), shift);
}

static Value divide_signed_by(Value x, uint64_t divisor)
{
    unsigned width = bit_width(type_of(x)), shift = 63 - __builtin_clzll(divisor);
    Value sign = binary_with(LLVMAShr, x, width - 1);
    if (!(divisor & (divisor - 1))) {
        Value bias = binary_with(LLVMAnd, sign, divisor - 1);
        return binary_with(LLVMAShr, binary(LLVMAdd, x, bias), shift);
    }
    uint64_t factor = (UINT64_C(1) << (32 + shift)) / divisor + 1;
    Value high = gen_like(GEN_SMULH, VALUES(x, constant(type_of(x), factor)));
    return binary(LLVMSub, binary_with(LLVMAShr, binary(LLVMAdd, high, x), shift), sign);
}

/* One bit in each round: the dividend is shifted out as the quotient is shifted in. */
static Value divide_bit_by_bit(Value before, Value x, Value y)
{
    unsigned width = bit_width(type_of(x));
    Loop loop = open_loop(before);
    Value rounds = loop_variable(loop, word(width)), bits = loop_variable(loop, x);
    Value rest = loop_variable(loop, LLVMConstNull(type_of(x)));
    Value more = binary_with(LLVMShl, rest, 1);
    more = binary(LLVMOr, more, binary_with(LLVMLShr, bits, width - 1));
    Value fits = compare(LLVMIntUGE, more, y), quotient = binary_with(LLVMShl, bits, 1);
    quotient = binary(LLVMOr, quotient, resize(fits, type_of(x), false));
    set_next(rest, choose(fits, binary(LLVMSub, more, y), more));
    set_next(bits, quotient);
    Value left = binary_with(LLVMAdd, rounds, -1);
    set_next(rounds, left);
    close_loop(loop, compare_with(LLVMIntNE, left, 0));
    return quotient;
}

static Value divide_wide(Value before, Value x, Value y, bool is_signed)
{
    if (!is_signed)
        return divide_bit_by_bit(before, x, y);
    Value is_negative = compare_with(LLVMIntSLT, binary(LLVMXor, x, y), 0);
    x = magnitude_of(x);
    Value quotient = divide_bit_by_bit(before, x, magnitude_of(y));
    return choose(is_negative, negate(quotient), quotient);
}

/* NULL where the hardware's own division serves. */
static Value build_quotient(Value before, Value x, Value y, bool is_signed)
{
    unsigned width = bit_width(type_of(x));
    uint64_t divisor;
    if (get_constant(y, &divisor) && divisor && !is_disabled("divide-constant") &&
        !(is_signed && divisor >> (width - 1)) && (width == 32 || !(divisor & (divisor - 1)))) {
        report_rewrite("divide-constant");
        return is_signed     ? divide_signed_by(x, divisor)
               : width == 32 ? divide_unsigned_by(x, divisor)
                             : binary_with(LLVMLShr, x, __builtin_ctzll(divisor));
    }
    if (width == 32 && ir.device->has_integer_division)
        return NULL;
    report_missed("divide-constant", before,
                  !LLVMIsConstant(y) ? "the divisor is not a constant, so this divides in software"
                  : width > 32
                      ? "beyond 32 bits it takes a power of two, so this divides in software"
                      : "it does not take this divisor, so this divides in software");
    if (width == 32) {
        report_rewrite("div32");
        return call_library(is_signed ? "__genpipe_sdiv32" : "__genpipe_udiv32", type_of(x),
                            VALUES(x, y));
    }
    report_rewrite("div64");
    if (width > 64)
        return divide_wide(before, x, y, is_signed);
    return call_library(is_signed ? "__genpipe_sdiv" : "__genpipe_udiv", type_of(x), VALUES(x, y));
}

Value expand_division(Value instruction, bool is_signed, bool is_remainder)
{
    Value x = operand(instruction, 0), y = operand(instruction, 1);
    unsigned width = round_up(bit_width(type_of(x)), 32);
    if (width != bit_width(type_of(x)))
        return widen(instruction, width, is_signed);
    Value quotient = build_quotient(instruction, x, y, is_signed);
    return quotient && is_remainder ? binary(LLVMSub, x, binary(LLVMMul, quotient, y)) : quotient;
}
