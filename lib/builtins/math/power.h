/* Powers. Their logarithm needs as many more digits as the result's exponent has. */
#pragma once

#include "exponential.h"
#include "logarithm.h"

/* A number as a sum, for more digits than a real has. */
typedef struct {
    real high, low;
} Sum;

/* log2(1 + f) = 2 log2(e) atanh(s) as an odd polynomial in s, from its third power for float and
 * from its fifth for double. */
TERMS(log2_terms, (0x1.ec70d2p-1, 0x1.274c9ep-1, 0x1.b93f68p-2),
      (0x1.2776c50ef9d24p-1, 0x1.a61762a759828p-2, 0x1.484b14219b33p-2, 0x1.0c9a63d5a5aabp-2,
       0x1.c69f8ca114c68p-3, 0x1.87b0b1cc843a9p-3, 0x1.85e9d03158181p-3));

/* Adds factor * x, which must be no larger than the high part unless that is 0. */
HELPER Sum add_product(Sum sum, real factor, real x)
{
    real high = fma(factor, x, sum.high);
    return (Sum){high, sum.low + fma(factor, x, sum.high - high)};
}

HELPER Sum precise_log2(real x)
{
    Factors factors = factorize(x);
    real f = factors.excess, inverse = reciprocal(f + 2), s = f * inverse, square = s * s;
    real s_error = fma(-s, f, fma(-2, s, f)) * inverse * (2 * LOG2E);
    real low = fma(s, 2 * LOG2E_REST, fma(s_error, square, s_error));
    real tail = POLYNOMIAL(log2_terms, square), cube = s * square;
#if IS_DOUBLE
    const real third = 0x1.ec709dc3a03fdp-1, third_rest = 0x1.d27f05548af0cp-55;
    real cube_error = fma(fma(s, s, -square), s, fma(s, square, -cube));
    low = fma(cube, fma(tail, square, third_rest), fma(cube_error, third, low));
    return add_product(add_product((Sum){factors.exponent, low}, 2 * LOG2E, s), third, cube);
#else
    return add_product((Sum){factors.exponent, fma(cube, tail, low)}, 2 * LOG2E, s);
#endif
}

/* 2^(y * log2(x)), with what that gives for 0, infinity and NaN. */
HELPER real power(real x, Sum y)
{
    Sum logarithm = precise_log2(x);
    real rough = y.high * logarithm.high;
    if (!(fabs(rough) < 1.5f * BIAS))
        return rough < 0 ? 0 : rough + INFINITY;
    real t = fma(y.high, logarithm.low, rough);
    real rest = fma(y.high, logarithm.low, fma(y.high, logarithm.high, -exponential_head(t, 0)));
    if (!__builtin_constant_p(y.low))
        rest = fma(y.low, logarithm.high + logarithm.low, rest);
    return exponential(t, rest * LN2, 0);
}

OVERLOAD real powr(real x, real y)
{
    return power(x, (Sum){y, 0});
}

OVERLOAD real pow(real x, real y)
{
    if (y == 2) /* mostly a constant, and then nothing else is left */
        return x * x;
    real size = y == 0 || fabs(x) == 1 ? 1 : powr(fabs(x), y);
    if (!(top(x) & SIGN))
        return size;
    return rint(y) != y && is_ordinary(x) ? NAN : is_odd(y) ? -size : size;
}

HELPER Sum from_integer(int n)
{
    if (IS_DOUBLE)
        return (Sum){n, 0};
    int low = n % 256;
    real high = n;
    return (Sum){high, (real)(n - low) - high + low};
}

OVERLOAD real pown(real x, int n)
{
    /* These few products stay within the bound. */
    if (n >= -4 && n < 16) {
        real base = n < 0 ? 1 / x : x, product = 1;
        for (int bit = 1; bit < 16; bit *= 2, base *= base)
            product = __builtin_elementwise_abs(n) & bit ? product * base : product;
        return product;
    }
    return flip_sign(power(fabs(x), from_integer(n)), top(x) & (uint)n << 31);
}

OVERLOAD real rootn(real x, int n)
{
    Sum degree = from_integer(n);
    real inverse = reciprocal(degree.high);
    real error = fma(-inverse, degree.low, fma(-inverse, degree.high, 1));
    real size = power(n & 1 ? fabs(x) : x, (Sum){inverse, error * inverse});
    return n ? flip_sign(size, top(x) & (uint)n << 31) : NAN;
}
