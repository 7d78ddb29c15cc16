/* Exponentials and hyperbolic functions. */
#pragma once

#include "real.h"

/* (e^r - 1 - r) / r^2, for |r| up to ln(2) / 2. */
TERMS(exp_terms, (0x1.fffffep-2, 0x1.5554b6p-3, 0x1.5556ccp-5, 0x1.1229b6p-7, 0x1.6b4976p-10),
      (0x1.0000000000005p-1, 0x1.5555555555559p-3, 0x1.55555555524e9p-5, 0x1.1111111115a6bp-7,
       0x1.6c16c17e0733ep-10, 0x1.a01a0173c3b58p-13, 0x1.a019a9f6ca5b3p-16, 0x1.71deac5e62901p-19,
       0x1.289fa2e9afa27p-22, 0x1.ae0b25d26478ep-26));

/* 2^t is taken as 2^head * e^rest, where the caller finds the rest to more digits than t has.
 * `shift` is added to the exponent. */
#if IS_DOUBLE
HELPER real exponential_head(real t, int shift)
{
    (void)shift;
    return t + ROUNDER - ROUNDER;
}

HELPER real exponential(real t, real rest, int shift)
{
    real near_one = fma(fma(POLYNOMIAL(exp_terms, rest), rest, 1), rest, 1);
    int whole = low_bits(t + ROUNDER) + shift;
    if (fabs(t) < BIAS - 4)
        return add_to_exponent(near_one, whole);
    if (fabs(t) < 2 * BIAS - 8)
        return add_to_exponent(near_one, whole >> 1) * power_of_two((whole + 1) >> 1);
    return t < 0 ? 0 : t + INFINITY;
}
#else
/* The hardware takes all of t, short of overflow, which is left to the rest. */
HELPER real exponential_head(real t, int shift)
{
    return fmin(t, 0x1.fffffcp6f - shift);
}

HELPER real exponential(real t, real rest, int shift)
{
    real head = exponential_head(t, shift), power = gen_exp2(shift ? head + shift : head);
    return t < -2 * BIAS ? 0 : fma(power, rest, power);
}
#endif

HELPER real shifted_exp(real x, int shift)
{
    real t = x * LOG2E, head = exponential_head(t, shift);
    return exponential(t, fma(head, -LN2_REST, fma(head, -LN2, x)), shift);
}

OVERLOAD real exp(real x)
{
    return shifted_exp(x, 0);
}

OVERLOAD real exp2(real x)
{
    return BY_TYPE(gen_exp2(x), exponential(x, (x - exponential_head(x, 0)) * LN2, 0));
}

OVERLOAD real exp10(real x)
{
    real t = x * (1 / LOG10_2), head = exponential_head(t, 0);
    real rest = fma(head, -LOG10_2_REST, fma(head, -LOG10_2, x));
    return exponential(t, rest * BY_TYPE(M_LN10_F, M_LN10), 0);
}

/* For an x whose exponential is normal, or just too large. Half of the power of two never is. */
HELPER real exp_minus_one(real x)
{
    real rounded = fma(x, LOG2E, ROUNDER), whole = rounded - ROUNDER;
    real rest = fma(whole, -LN2_REST, fma(whole, -LN2, x));
    real near_zero = fma(POLYNOMIAL(exp_terms, rest) * rest, rest, rest);
    real half_power = power_of_two(low_bits(rounded) - 1);
    return whole == 0 ? near_zero : 2 * fma(half_power, near_zero, half_power - 0.5f);
}

OVERLOAD real expm1(real x)
{
    real highest = (BIAS + 1.25f) * LN2;
    return copysign(exp_minus_one(x < -DIGITS ? -DIGITS : x > highest ? highest : x), x);
}

/* (e^x + sign * e^-x) / 2, for an x of at least 0. */
HELPER real half_sum_of_exponentials(real x, real sign)
{
    real rising = shifted_exp(x, -1);
    return fma(sign / 4, reciprocal(BY_TYPE(rising, fmin(rising, 0x1p60))), rising);
}

OVERLOAD real cosh(real x)
{
    return half_sum_of_exponentials(fabs(x), 1);
}

/* (sinh(x) / x - 1) / x^2 in x^2, for |x| up to 2. */
TERMS(sinh_terms, (0x1.555556p-3, 0x1.1110ecp-7, 0x1.a0245p-13, 0x1.70a024p-19, 0x1.d113b2p-26),
      (0x1.5555555555555p-3, 0x1.111111111113dp-7, 0x1.a01a01a0181d3p-13, 0x1.71de3a560a568p-19,
       0x1.ae6456482b785p-26, 0x1.61246bd4345edp-33, 0x1.ae7d31ddb0c3bp-41, 0x1.9546f3d075fabp-49,
       0x1.35667f302ccf4p-57));

OVERLOAD real sinh(real x)
{
    real near_zero = fma(POLYNOMIAL(sinh_terms, x * x) * (x * x), x, x);
    return fabs(x) < 2 ? near_zero : copysign(half_sum_of_exponentials(fabs(x), -1), x);
}

#if IS_DOUBLE
OVERLOAD real tanh(real x)
{
    real grown = exp_minus_one(fabs(x) > 20 ? 40 : 2 * fabs(x));
    return copysign(quotient(grown, grown + 2), x);
}
#else
/* (tanh(x) / x - 1) / x^2 in x^2, for |x| up to 0.625. */
TERMS(tanh_terms, (-0x1.555534p-2, 0x1.11075ep-3, -0x1.b842c2p-5, 0x1.524c24p-6, -0x1.767956p-8),
      ());

OVERLOAD real tanh(real x)
{
    real near_zero = fma(POLYNOMIAL(tanh_terms, x * x) * (x * x), x, x);
    real far = fma(-2, gen_inv(gen_exp2(fabs(x) * (2 * LOG2E)) + 1), 1);
    return copysign(fabs(x) < 0.625f ? near_zero : far, x);
}
#endif
