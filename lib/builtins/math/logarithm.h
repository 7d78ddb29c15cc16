/* Logarithms, and the inverse hyperbolic functions. */
#pragma once

#include "real.h"

/* (1 + excess) * 2^exponent, where the first factor is within sqrt(2) of 1. For 0, infinity, NaN
 * and negative numbers, the exponent is their logarithm, and the excess is some finite number. */
typedef struct {
    real excess;
    float exponent;
} Factors;

HELPER Factors factorize(real x)
{
    float offset = 0;
    if (top(x) - top(LEAST_NORMAL) >= EXPONENT_MASK - top(LEAST_NORMAL)) {
        offset = x > 0 && x < 1 ? -DIGITS : x < 0 ? NAN : gen_log2(x);
        x *= power_of_two(DIGITS);
    }
    uint lowest = top(BY_TYPE(M_SQRT1_2_F, M_SQRT1_2)), above = top(x) - lowest;
    return (Factors){with_top(x, (above & FRACTION_MASK) + lowest) - 1,
                     ((int)above >> EXPONENT_SHIFT) + offset};
}

/* With s = f / (2 + f), log(1 + f) = 2 atanh(s). This is (2 atanh(s) / s - 2) / s^2 in s^2. */
TERMS(log_terms, (0x1.55557ap-1, 0x1.995ed2p-2, 0x1.31e136p-2),
      (0x1.5555555555593p-1, 0x1.999999997f9f6p-2, 0x1.249249422a747p-2, 0x1.c71c51d7944dap-3,
       0x1.746649c16e6f5p-3, 0x1.39a092fb3a634p-3, 0x1.2f11a2daf9cfep-3));

/* log(1 + f) - f, for an excess f. Since 2s = f - sf, the error of s counts for little. */
HELPER real log_correction(real f)
{
    real s = f * reciprocal(f + 2);
    return s * fma(POLYNOMIAL(log_terms, s * s), s * s, -f);
}

HELPER real natural_log(Factors x)
{
    return fma(x.exponent, LN2, x.excess + log_correction(x.excess));
}

OVERLOAD real log(real x)
{
    return natural_log(factorize(x));
}

/* log(1 + f) times a constant in two parts. */
HELPER real scaled_log(real f, real scale, real scale_rest)
{
    return fma(f, scale, fma(log_correction(f), scale, f * scale_rest));
}

OVERLOAD real log2(real x)
{
    Factors factors = factorize(x);
    return factors.exponent + scaled_log(factors.excess, LOG2E, LOG2E_REST);
}

OVERLOAD real log10(real x)
{
    Factors factors = factorize(x);
    real near_one = scaled_log(factors.excess, BY_TYPE(M_LOG10E_F, M_LOG10E),
                               BY_TYPE(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57));
    return fma(factors.exponent, LOG10_2, near_one);
}

/* The excess is taken from x again, since the sum was rounded. *lost is about what the logarithm
 * loses to the rounding of the excess and of ln(2), which only log1p's bound cannot spare. */
HELPER Factors factorize_one_plus(real x, real *lost)
{
    Factors factors = factorize(1 + x);
    *lost = 0;
    if (fabs(factors.exponent) < 64) {
        real scale = power_of_two(-(int)factors.exponent);
        factors.excess = fma(x, scale, scale - 1);
        *lost = fma(factors.exponent, LN2_REST, fma(x, scale, scale - 1 - factors.excess));
    }
    return factors;
}

OVERLOAD real log1p(real x)
{
    real lost;
    Factors factors = factorize_one_plus(x, &lost);
    real near_one = factors.excess + (log_correction(factors.excess) + lost);
    return copysign(fma(factors.exponent, LN2, near_one), x);
}

/* From this size on, asinh and acosh are log(2x). */
#define FAR_FROM_ONE BY_TYPE(0x1p24f, 0x1p53)

HELPER real inverse_hyperbolic(real size, real above_one)
{
    real lost;
    Factors factors = factorize_one_plus(size < FAR_FROM_ONE ? above_one : size, &lost);
    factors.exponent += size < FAR_FROM_ONE ? 0 : 1;
    return natural_log(factors);
}

OVERLOAD real asinh(real x)
{
    real size = fabs(x), above_one = fma(size, quotient(size, 1 + root(fma(x, x, 1))), size);
    return copysign(inverse_hyperbolic(size, above_one), x);
}

OVERLOAD real acosh(real x)
{
    real t = x - 1;
    return inverse_hyperbolic(x, x < 1 ? NAN : t + root(fma(t, t, 2 * t)));
}

OVERLOAD real atanh(real x)
{
    real size = fabs(x), lost;
    real above_one = size < 1 ? quotient(2 * size, 1 - size) : size == 1 ? INFINITY : NAN;
    return copysign(natural_log(factorize_one_plus(above_one, &lost)) / 2, x);
}
