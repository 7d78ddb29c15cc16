/* Conversions to, from and between reals. */
#include "tools/lower/lower.h"

/* To a Gen operation, a 64-bit integer is a double with the same bits. */
Value as_doubles(Value integers)
{
    return cast(LLVMBitCast, integers, with_scalar_type(type_of(integers), ir.f64));
}

/* The significand, shifted by the exponent. */
static Value to_wide_integer(Type type, Value real_value, bool is_signed)
{
    Type real_type = type_of(real_value);
    unsigned fraction = fraction_bits(real_type), width = bit_width(type);
    unsigned bias = (1U << (bit_width(real_type) - fraction - 2)) - 1;
    Value bits = bits_of(real_value), one = constant(type_of(bits), INT64_C(1) << fraction);
    Value exponent = binary_with(LLVMAnd, binary_with(LLVMLShr, bits, fraction), 2 * bias + 1);
    exponent = binary_with(LLVMSub, resize(exponent, integers_like(bits, 32), false), bias);
    Value digits = binary_with(LLVMAnd, bits, (INT64_C(1) << fraction) - 1);
    digits = resize(binary(LLVMOr, digits, one), type, false);
    Value excess = resize(binary_with(LLVMSub, exponent, fraction), type, true);
    Value raised = binary(LLVMShl, digits, excess);
    Value lowered = binary(LLVMLShr, digits, negate(excess));
    Value result = choose(compare_with(LLVMIntSGE, exponent, fraction), raised, lowered);

    Value is_negative = compare_with(LLVMIntSLT, bits, 0);
    Value limit = binary_with(LLVMLShr, constant(type, -1), is_signed);
    if (is_signed) {
        result = choose(is_negative, negate(result), result);
        limit = choose(is_negative, invert(limit), limit);
    }
    Value fits = compare_with(LLVMIntSLT, exponent, MIN(width - is_signed, bias + 1));
    Value size = is_signed ? intrinsic("fabs", VALUES(real_value)) : real_value;
    Value counts = compare_reals(LLVMRealOGE, size, real(real_type, 1));
    return choose(counts, choose(fits, result, limit), constant(type, 0));
}

/* The hardware saturates, as do the library's 64-bit conversions. */
Value convert_to_integer(Type type, Value real, bool is_signed)
{
    GenOp op = is_signed ? GEN_TO_SIGNED : GEN_TO_UNSIGNED;
    real = as_float(real);
    if (bit_width(type) <= 32)
        return gen_call(op, integers_like(real, 32), VALUES(real));
    if (bit_width(type) <= 64 && ir.device->has_fp64)
        return cast(LLVMBitCast,
                    gen_call(op, with_scalar_type(type_of(real), ir.f64), VALUES(real)),
                    integers_like(real, 64));
    report_rewrite("convert64");
    if (bit_width(type) > 64)
        return to_wide_integer(type, real, is_signed);
    return call_library(is_signed ? "__genpipe_fptosi" : "__genpipe_fptoui",
                        integers_like(real, 64), VALUES(real));
}

/* The highest 64 bits are rounded, and the lowest of them remembers whether any were dropped. */
static Value from_wide_integer(Type type, Value x, bool is_signed)
{
    Value size = is_signed ? magnitude_of(x) : x;
    Value high = binary_with(LLVMLShr, size, 64);
    Value dropped = binary(LLVMSub, constant(type_of(x), bit_width(type_of(x))),
                           intrinsic("ctlz", VALUES(high, constant(ir.i1, 0))));
    Value kept = binary(LLVMLShr, size, dropped);
    Value is_inexact = compare(LLVMIntNE, binary(LLVMShl, kept, dropped), size);
    kept = resize(kept, integers_like(x, 64), false);
    kept = cast(LLVMUIToFP, binary(LLVMOr, kept, resize(is_inexact, type_of(kept), false)), type);
    dropped = resize(dropped, integers_like(x, 32), false);
    Value result = intrinsic_for(type, type_of(dropped), "ldexp", VALUES(kept, dropped));
    if (!is_signed)
        return result;
    Value is_negative = compare_with(LLVMIntSLT, x, 0);
    return choose(is_negative, LLVMBuildFNeg(ir.builder, result, ""), result);
}

Value expand_to_real(Value instruction, bool is_signed)
{
    Value x = operand(instruction, 0);
    Type type = type_of(instruction);
    unsigned width = bit_width(type_of(x));
    require_real(instruction, instruction);
    if (width == 1) {
        report_rewrite("bool-ext");
        return choose(x, real(type, is_signed ? -1 : 1), real(type, 0));
    }
    if (is_half(instruction)) /* an integer that a float rounds is too large for a half anyway */
        return cast(LLVMFPTrunc, cast(opcode_of(instruction), x, with_scalar_type(type, ir.f32)),
                    type);
    if (width == 32)
        return NULL;
    x = resize(x, integers_like(x, round_up(width, 32)), is_signed);
    if (width < 32)
        return cast(opcode_of(instruction), x, type);
    if (width <= 64 && ir.device->has_fp64)
        return gen_call(is_signed ? GEN_FROM_SIGNED : GEN_FROM_UNSIGNED, type,
                        VALUES(as_doubles(x)));
    report_rewrite("convert64");
    if (width > 64)
        return from_wide_integer(type, x, is_signed);
    return call_library(is_signed ? "__genpipe_sitofp" : "__genpipe_uitofp", type, VALUES(x));
}

/* gen.from_half ignores the high word, so a half that was just made need not be masked. */
Value word_of_half(Value x)
{
    Value bits = bits_of(x);
    Type words = integers_like(x, 32);
    return opcode_of(bits) == LLVMTrunc && type_of(operand(bits, 0)) == words
               ? operand(bits, 0)
               : resize(bits, words, false);
}

Value half_in_word(Value word, Type type)
{
    return cast(LLVMBitCast, resize(word, integers_like(word, 16), false), type);
}

Value expand_real_resize(Value instruction, bool widens)
{
    Value x = operand(instruction, 0);
    Type floats = with_scalar_type(type_of(x), ir.f32);
    require_real(instruction, instruction);
    require_real(instruction, x);
    if (!is_half(widens ? x : instruction))
        return NULL;
    if (widens) {
        Value wide = gen_call(GEN_FROM_HALF, floats, VALUES(word_of_half(x)));
        return LLVMBuildFPCast(ir.builder, with_flags_of(instruction, wide), type_of(instruction),
                               "");
    }
    if (is_double(x))
        x = call_library("__genpipe_narrow", floats, VALUES(x));
    Value bits = gen_call(GEN_TO_HALF, integers_like(x, 32), VALUES(x));
    return half_in_word(bits, type_of(instruction));
}
