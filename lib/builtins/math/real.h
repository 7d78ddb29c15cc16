/* The math functions are written once, for `real`. float.cl and double.cl each define IS_DOUBLE and
 * include them all. Polynomials are minimax fits for the relative error of their function, over the
 * range that their comment gives, with the lowest term first. */
#pragma once

#include "../gen.h"

#pragma OPENCL FP_CONTRACT OFF

#if IS_DOUBLE
#define BY_TYPE(for_float, for_double) for_double
#else
#define BY_TYPE(for_float, for_double) for_float
#endif

typedef BY_TYPE(float, double) real;
typedef BY_TYPE(float2, double2) real2;
typedef BY_TYPE(float3, double3) real3;
typedef BY_TYPE(float4, double4) real4;
typedef BY_TYPE(uint, ulong) Bits;
typedef BY_TYPE(int, long) SignedBits;

#define as_real BY_TYPE(as_float, as_double)
#define as_bits BY_TYPE(as_uint, as_ulong)
#define WIDTH BY_TYPE(32, 64)
#define DIGITS BY_TYPE(24, 53)
#define BIAS BY_TYPE(127, 1023)
#define LEAST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
#define EPSILON BY_TYPE(FLT_EPSILON, DBL_EPSILON)
#define PI BY_TYPE(M_PI_F, M_PI)
#define LN2 BY_TYPE(M_LN2_F, M_LN2)
#define LOG2E BY_TYPE(M_LOG2E_F, M_LOG2E)
#define LOG10_2 BY_TYPE(0x1.344136p-2f, 0x1.34413509f79ffp-2)

/* What rounding took from those constants. */
#define PI_REST BY_TYPE(-0x1.777a5cp-24f, 0x1.1a62633145c07p-53)
#define LN2_REST BY_TYPE(-0x1.05c61p-29f, 0x1.abc9e3b39803fp-56)
#define LOG2E_REST BY_TYPE(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)
#define LOG10_2_REST BY_TYPE(-0x1.ec10cp-27f, -0x1.9dc1da994fd21p-59)

/* The name by which lower calls a function. */
#define FOR_LOWER(name) BY_TYPE(__genpipe_##name, __genpipe_##name##_double)

/* LLVM's own operations, which it can optimise here, unlike calls into libclc. */
#define fabs __builtin_elementwise_abs
#define floor __builtin_elementwise_floor
#define rint __builtin_elementwise_roundeven
#define fma(x, y, z) __builtin_elementwise_fma((real)(x), (real)(y), (real)(z))
#define fmin(x, y) __builtin_elementwise_minimumnum((real)(x), (real)(y))
#define fmax(x, y) __builtin_elementwise_maximumnum((real)(x), (real)(y))
#define copysign(x, y) __builtin_elementwise_copysign((real)(x), (real)(y))
#define min(x, y) __builtin_elementwise_min((int)(x), (int)(y))
#define max(x, y) __builtin_elementwise_max((int)(x), (int)(y))

#define HELPER static inline __attribute__((always_inline))

#define ITEMS(...) __VA_ARGS__
#define TERMS(name, for_float, for_double)                                                         \
    static constant real name[] = {BY_TYPE(ITEMS for_float, ITEMS for_double)}
#define POLYNOMIAL(terms, x) polynomial(terms, sizeof terms / sizeof(real), x)

/* A double's mad takes no scalar, so a constant has to be spread over a register first. Taking two
 * terms at a time, until the last ones, needs three instructions in place of four. */
HELPER real polynomial(constant real *terms, int count, real x)
{
    int i = count - 2;
    real sum = IS_DOUBLE ? terms[i + 1] * x + terms[i] : fma(terms[i + 1], x, terms[i]);
#pragma unroll
    for (; IS_DOUBLE && i > 2; i -= 2)
        sum = fma(sum, x * x, terms[i - 1] * x + terms[i - 2]);
#pragma unroll
    while (i--)
        sum = fma(sum, x, terms[i]);
    return sum;
}

/* Work on a double takes four times as long as work on its top word, which holds the sign, the
 * exponent from bit EXPONENT_SHIFT, and the start of the fraction. */
#define SIGN 0x80000000
#define EXPONENT_SHIFT BY_TYPE(23, 20)
#define EXPONENT_MASK ((2u * BIAS + 1) << EXPONENT_SHIFT)
#define FRACTION_MASK ((1u << EXPONENT_SHIFT) - 1)

HELPER uint top(real x)
{
    return BY_TYPE(as_uint(x), as_uint2(x).hi);
}

HELPER real with_top(real x, uint word)
{
    return BY_TYPE(((void)x, as_float(word)), as_double((uint2)(as_uint2(x).lo, word)));
}

/* Negates x if the highest bit of `sign` is set. */
HELPER real flip_sign(real x, uint sign)
{
    return with_top(x, top(x) ^ (sign & SIGN));
}

/* For the exponent of a normal number. */
HELPER real power_of_two(int exponent)
{
    return with_top(0, (uint)(exponent + BIAS) << EXPONENT_SHIFT);
}

/* Where x and the result are normal. */
HELPER real add_to_exponent(real x, int exponent)
{
    return with_top(x, top(x) + ((uint)exponent << EXPONENT_SHIFT));
}

/* Adding this to a number of modest size rounds it to a whole one, which the lowest bits hold. */
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)

HELPER int low_bits(real rounded)
{
    return BY_TYPE(as_int(rounded), as_int2(rounded).lo);
}

/* Finite and not 0. LLVM would turn plain comparisons into a test of bits, which does not see that
 * a kernel takes denormals for 0. */
HELPER bool is_ordinary(real x)
{
    return fabs(x + x) > fabs(x);
}

HELPER bool is_odd(real x)
{
    return fabs(x * 0.5f - rint(x * 0.5f)) == 0.5f;
}

/* Moderate numbers fit a float, for the hardware's estimates, and their products are normal. */
#define MODERATE BY_TYPE(50, 100)

HELPER bool is_moderate_positive(uint word)
{
    return word - top(power_of_two(-MODERATE)) < 2u * MODERATE << EXPONENT_SHIFT;
}

HELPER bool is_moderate(real x)
{
    return is_moderate_positive(top(x) & ~SIGN);
}

/* The size of an ordinary x is the result, from 1 to 2, times 2^*exponent. */
HELPER real significand(real x, int *exponent)
{
    bool is_denormal = fabs(x) < LEAST_NORMAL;
    x = is_denormal ? x * power_of_two(DIGITS) : x;
    *exponent = ((top(x) & ~SIGN) >> EXPONENT_SHIFT) - (is_denormal ? BIAS + DIGITS : BIAS);
    return with_top(x, (top(x) & FRACTION_MASK) | top(1));
}

/* Takes an estimate of 1 / x to three times its digits. */
HELPER real refine_reciprocal(real x, real estimate)
{
    real error = fma(-x, estimate, 1);
    return fma(fma(error, error, error), estimate, estimate);
}

/* Within 1 ulp, for a moderate x. */
HELPER real reciprocal(real x)
{
    return BY_TYPE(gen_inv(x), refine_reciprocal(x, gen_inv(x)));
}

/* Within little more than 0.5 ulp, for a moderate y. */
HELPER real quotient(real x, real y)
{
    real inverse = reciprocal(y), estimate = x * inverse;
    return fma(fma(y, estimate, -x), -inverse, estimate);
}

/* Newton's method, from an estimate of the root's reciprocal. */
HELPER real root_from(real x, float inverse)
{
    real estimate = x * inverse, half_inverse = inverse * 0.5f;
    for (int step = 0; step < BY_TYPE(1, 2); step++)
        estimate = fma(fma(-estimate, estimate, x), half_inverse, estimate);
    return estimate;
}

/* Within little more than 0.5 ulp, for an x that is moderate, 0 or negative. */
HELPER real root(real x)
{
    return root_from(x, gen_rsq((float)x + FLT_MIN));
}
