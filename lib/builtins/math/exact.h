/* Operations whose results are exact, or correctly rounded. */
#pragma once

#include "real.h"

/* Markstein's method: with the correctly rounded reciprocal, one correction rounds the quotient
 * correctly. Newton's step gives that reciprocal from within 1 ulp, though for a significand of all
 * ones only from above, so the estimate starts too large. */
HELPER real nearest_quotient(real x, real y)
{
    real inverse = refine_reciprocal(y, gen_inv(y) * (1 + BY_TYPE(0x1p-10f, 0x1p-20f)));
    inverse = fma(fma(-y, inverse, 1), inverse, inverse);
    real estimate = x * inverse;
    return fma(fma(-y, estimate, x), inverse, estimate);
}

/* `nearest` is a quotient's rounded significand, and `rest` has the sign of what rounding left out.
 * Below the normal range it is rounded again, and that sign breaks a tie. */
HELPER real scale_to_denormal(real nearest, real rest, int exponent)
{
    int shift = min(1 - BIAS - exponent, DIGITS + 2);
    Bits bits = as_bits(nearest) - as_bits((real)0.5f), half_way = (Bits)1 << (WIDTH - 1);
    Bits kept = bits >> shift, dropped = bits << (WIDTH - shift);
    return as_real(
        kept + (dropped == half_way ? rest > 0 || (rest == 0 && kept & 1) : dropped > half_way));
}

real FOR_LOWER(fdiv)(real x, real y)
{
    if (is_moderate(x) && is_moderate(y))
        return nearest_quotient(x, y);
    if (!is_ordinary(x) || !is_ordinary(y))
        return x * gen_inv(is_ordinary(y) ? copysign(1, y) : y);
    int exponent, y_exponent;
    real a = significand(x, &exponent), b = significand(y, &y_exponent);
    exponent -= y_exponent + (a < b);
    a = a < b ? a + a : a;
    real nearest = nearest_quotient(a, b);
    real size = exponent > BIAS    ? INFINITY
                : exponent > -BIAS ? add_to_exponent(nearest, exponent)
                                   : scale_to_denormal(nearest, fma(-b, nearest, a), exponent);
    return flip_sign(size, top(x) ^ top(y));
}

/* A root of x is that of the result, which is moderate, times *factor. The degree -2 is rsqrt's. */
HELPER real reduce_for_root(real x, int degree, real *factor)
{
    *factor = 1;
    if (is_moderate_positive(top(x)))
        return x;
    if (!is_ordinary(x) || x < 0) {
        *factor = x < 0 ? NAN : degree < 0 ? gen_inv(x) : x;
        return 1;
    }
    int exponent;
    real reduced = significand(x, &exponent);
    *factor = power_of_two(exponent / degree);
    return add_to_exponent(reduced, exponent % degree);
}

/* Newton's method from below ends at the nearest root or the number before it. Which one, the
 * product of the two tells (Tuckerman's test). */
HELPER real nearest_root(real x)
{
    real low = root_from(x, gen_rsq(x) * (1 - 0x1p-20f)), next = as_real(as_bits(low) + 1);
    return top(fma(low, next, -x)) & SIGN ? next : low;
}

real FOR_LOWER(sqrt)(real x)
{
    if (is_moderate_positive(top(x)))
        return nearest_root(x);
    real factor, reduced = reduce_for_root(x, 2, &factor);
    return nearest_root(reduced) * factor;
}

/* Of three factors the most extreme comes last, so that only it rounds. */
OVERLOAD real ldexp(real x, int exponent)
{
    int steps[3];
    for (int i = 0; i < 3; i++)
        exponent -= steps[i] = min(max(exponent, 1 - BIAS), BIAS);
    return x * power_of_two(steps[2]) * power_of_two(steps[1]) * power_of_two(steps[0]);
}

/* Here and below, x + x is the 0, infinity or NaN that x counts as. */
OVERLOAD real frexp(real x, private int *exponent)
{
    int found;
    real size = significand(x, &found);
    *exponent = is_ordinary(x) ? found + 1 : 0;
    return is_ordinary(x) ? flip_sign(add_to_exponent(size, -1), top(x)) : x + x;
}

OVERLOAD real nextafter(real x, real y)
{
    Bits away = as_bits(x) + ((x < y) == (x > 0) ? 1 : -1);
    real next = x == 0 ? copysign(as_real((Bits)1), y) : as_real(away);
    return x < y || x > y ? next : x == 0 ? y + y : x == y ? x : x + y;
}

OVERLOAD real fract(real x, private real *whole)
{
    *whole = floor(x);
    real rest = x - *whole;
    return x + x == x ? copysign(0, x) : rest == 1 ? 1 - EPSILON / 2 : rest;
}

OVERLOAD real sign(real x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? copysign(0, x) : 0;
}

/* Long division of significands, by up to 20 bits a step. Each digit is about the nearest one, so
 * what is left is smaller than the divisor, and exact. */
HELPER real remainder_of(real x, real y, bool to_nearest, int *low_quotient)
{
    *low_quotient = 0;
    if (!(fabs(x) < INFINITY && fabs(y) > 0))
        return NAN;
    real rest = fabs(x), divisor = fabs(y);
    int exponent, y_exponent = 0;
    uint digits = 0;
    if (rest >= divisor) {
        rest = significand(x, &exponent);
        divisor = significand(y, &y_exponent);
        float inverse = gen_inv(divisor);
        int left = exponent - y_exponent;
        do {
            int step = min(left, 20);
            rest *= power_of_two(step);
            float digit = rint((float)rest * inverse);
            rest = fma(-digit, divisor, rest);
            digits = (digits << step) + (int)digit;
            left -= step;
        } while (left);
        digits -= rest < 0;
        rest = rest < 0 ? rest + divisor : rest;
    }
    if (to_nearest && (2 * rest > divisor || (2 * rest == divisor && digits & 1))) {
        rest -= divisor;
        digits++;
    }
    *low_quotient = (top(x) ^ top(y)) & SIGN ? -(digits & 127) : digits & 127;
    rest = rest * power_of_two(y_exponent >> 1) * power_of_two((y_exponent + 1) >> 1);
    return flip_sign(rest, top(x));
}

OVERLOAD real remquo(real x, real y, private int *low_quotient)
{
    return remainder_of(x, y, true, low_quotient);
}

OVERLOAD real remainder(real x, real y)
{
    int unused;
    return remainder_of(x, y, true, &unused);
}

OVERLOAD real fmod(real x, real y)
{
    int unused;
    return remainder_of(x, y, false, &unused);
}
