/* Arithmetic and comparisons on reals. A half is computed as a float and then rounded, which for a
 * sum, product, quotient or root is the same as rounding once: a float has over twice the bits. */
#include "tools/lower/lower.h"

#include <math.h>

bool is_half(Value value)
{
    return element_kind(value) == LLVMHalfTypeKind;
}

bool is_double(Value value)
{
    return element_kind(value) == LLVMDoubleTypeKind;
}

unsigned fraction_bits(Type real)
{
    return bit_width(real) == 64 ? 52 : bit_width(real) == 32 ? 23 : 10;
}

void require_real(Value instruction, Value value)
{
    if (is_double(value) && !ir.device->has_fp64)
        fail_at(instruction, "double is not supported on %s", ir.device->name);
    if (element_kind(value) != LLVMFloatTypeKind && !is_double(value) && !is_half(value))
        fail_at(instruction, "this floating-point type is not supported");
}

Value bits_of(Value value)
{
    return cast(element_kind(value) == LLVMPointerTypeKind ? LLVMPtrToInt : LLVMBitCast, value,
                integers_like(value, bit_width(type_of(value))));
}

Value from_bits(Value bits, Type type)
{
    return cast(LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMIntToPtr : LLVMBitCast, bits,
                type);
}

Value as_float(Value value)
{
    return is_half(value) ? cast(LLVMFPExt, value, with_scalar_type(type_of(value), ir.f32))
                          : value;
}

/* match fuses a product and a sum through the rounding between them, if its flags allow that. */
static Value as_float_for(Value instruction, Value value)
{
    return is_half(value) ? with_flags_of(instruction, as_float(value)) : value;
}

/* No quotient of halves is out of a float's range, and one correction leaves it within an ulp. The
 * rest is 0 or NaN where the first estimate is exact already. */
static Value divide_halves(Value x, Value y)
{
    report_rewrite("fdiv-ieee");
    Value reciprocal = gen_like(GEN_INV, VALUES(y)), estimate = binary(LLVMFMul, x, reciprocal);
    Value rest = gen_like(GEN_MAD, VALUES(LLVMBuildFNeg(ir.builder, estimate, ""), y, x));
    Value is_off = compare_reals(LLVMRealOGT, gen_like(GEN_ABS, VALUES(rest)), real(type_of(x), 0));
    return choose(is_off, gen_like(GEN_MAD, VALUES(rest, reciprocal, estimate)), estimate);
}

/* The reciprocal of a divisor outside 2^+-126 is not a normal float, so such a one is scaled. */
static Value divide_reals(Value instruction, Value x, Value y)
{
    Type type = type_of(x);
    LLVMBool inexact;
    int exponent;
    bool is_fast = may_approximate(instruction) && !is_double(x);
    double divisor = LLVMIsAConstantFP(y) ? fabs(LLVMConstRealGetDouble(y, &inexact)) : 0;
    if (divisor >= 0x1p-126 && divisor <= 0x1p126 && (frexp(divisor, &exponent) == 0.5 || is_fast))
        return binary_like(instruction, LLVMFMul, x, binary(LLVMFDiv, real(type, 1), y));
    if (!is_fast && is_half(instruction))
        return divide_halves(x, y);
    if (!is_fast) {
        report_rewrite("fdiv-ieee");
        report_missed("fdiv-fast", instruction, "it must be correctly rounded, in software");
        return call_library("__genpipe_fdiv", type, VALUES(x, y));
    }
    report_rewrite("fdiv-fast");
    if (x == real(type, 1))
        return gen_with_flags(instruction, GEN_INV, VALUES(y));
    if (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReciprocal || is_half(instruction))
        return binary_like(instruction, LLVMFMul, x,
                           gen_with_flags(instruction, GEN_INV, VALUES(y)));

    Value size = gen_like(GEN_ABS, VALUES(y));
    Value tiny = compare_reals(LLVMRealOLT, size, real(type, 0x1p-126));
    Value scale = choose(tiny, real(type, 0x1p32), real(type, 1));
    Value huge = compare_reals(LLVMRealOGT, size, real(type, 0x1p126));
    scale = choose(huge, real(type, 0x1p-32), scale);
    Value reciprocal = gen_like(GEN_INV, VALUES(binary(LLVMFMul, y, scale)));
    return binary_like(instruction, LLVMFMul, binary(LLVMFMul, x, reciprocal), scale);
}

Value gen_with_flags(Value original, GenOp op, unsigned count, Value *operands)
{
    return with_flags_of(original, gen_like(op, count, operands));
}

Value expand_real_arithmetic(Value instruction, LLVMOpcode opcode)
{
    Value x = operand(instruction, 0), result;
    require_real(instruction, x);
    if (is_half(x))
        report_rewrite("half");
    else if (opcode != LLVMFDiv && opcode != LLVMFRem)
        return NULL;
    if (opcode == LLVMFNeg)
        return cast(LLVMBitCast, binary_with(LLVMXor, bits_of(x), 0x8000), type_of(x));
    x = as_float_for(instruction, x);
    Value y = as_float_for(instruction, operand(instruction, 1));
    if (opcode == LLVMFDiv)
        result = divide_reals(instruction, x, y);
    else if (opcode == LLVMFRem)
        result = call_library("_Z4fmodff", type_of(x), VALUES(x, y));
    else
        result = binary_like(instruction, opcode, x, y);
    return LLVMBuildFPCast(ir.builder, result, type_of(instruction), "");
}

static Value compare_like(Value original, LLVMRealPredicate predicate, Value x, Value y)
{
    return with_flags_of(original, compare_reals(predicate, x, y));
}

Value expand_real_comparison(Value instruction)
{
    Value x = operand(instruction, 0), y = operand(instruction, 1), result;
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
    require_real(instruction, x);
    if (is_half(x)) {
        report_rewrite("half");
        x = as_float(x);
        return compare_like(instruction, predicate, x, as_float(y));
    }
    /* Each predicate that is true for NaN is the inverse of one that is not. */
    bool inverted = predicate >= LLVMRealUNO && predicate != LLVMRealUNE;
    LLVMRealPredicate ordered = inverted ? LLVMRealPredicateTrue - predicate : predicate;
    if (ordered == LLVMRealPredicateFalse) {
        report_rewrite("fcmp-unordered");
        result = LLVMConstNull(type_of(instruction));
    } else if (ordered == LLVMRealORD) {
        report_rewrite(inverted ? "fcmp-uno" : "fcmp-ord");
        result = compare_like(instruction, LLVMRealOEQ, x, x);
        result = binary(LLVMAnd, result, compare_like(instruction, LLVMRealOEQ, y, y));
    } else if (ordered == LLVMRealONE) {
        report_rewrite(inverted ? "fcmp-ueq" : "fcmp-one");
        result = compare_like(instruction, LLVMRealOLT, x, y);
        result = binary(LLVMOr, result, compare_like(instruction, LLVMRealOGT, x, y));
    } else if (inverted) {
        report_rewrite("fcmp-unordered");
        result = compare_like(instruction, ordered, x, y);
    } else {
        return NULL;
    }
    return inverted ? invert(result) : result;
}
