/* What lower calls for the operations on doubles that the device lacks. */
#include "gen.h"

#pragma OPENCL FP_CONTRACT OFF

#define FMA __builtin_fma
#define ULP 0x1p-52 /* of a double from 1 to 2 */

static bool is_ordinary(double x)
{
    return x != 0 && __builtin_fabs(x) < INFINITY;
}

/* The magnitude of a finite x other than 0 is the result, from 1 to 2, times 2^*exponent. */
static double normalize_double(double x, int *exponent)
{
    bool is_denormal = __builtin_fabs(x) < DBL_MIN;
    uint2 words = as_uint2(is_denormal ? x * 0x1p54 : x);
    *exponent = (int)(words.hi >> 20 & 0x7FF) - (is_denormal ? 1023 + 54 : 1023);
    words.hi = (words.hi & 0xFFFFF) | 1023 << 20;
    return as_double(words);
}

static double scale_normal(double x, int exponent)
{
    return as_double(as_uint2(x) + (uint2)(0, (uint)exponent << 20));
}

/* `nearest` is a quotient's rounded significand, and `rest` has the sign of what rounding left out.
 * Below the normal range it is rounded again, and that sign breaks a tie. */
static double scale_to_denormal(double nearest, double rest, int exponent)
{
    int shift = -1022 - exponent > 55 ? 55 : -1022 - exponent;
    ulong bits = (as_ulong(nearest) & 0xFFFFFFFFFFFFF) | 1UL << 52;
    if (nearest == 2)
        bits = 1UL << 53;
    ulong kept = bits >> shift, dropped = bits << (64 - shift), half_way = 1UL << 63;
    return as_double(
        kept + (dropped == half_way ? rest > 0 || (rest == 0 && kept & 1) : dropped > half_way));
}

double __genpipe_fdiv_double(double x, double y)
{
    if (!is_ordinary(x) || !is_ordinary(y))
        return x * gen_inv(is_ordinary(y) ? __builtin_copysign(1, y) : y);
    int exponent, y_exponent;
    double a = normalize_double(x, &exponent), b = normalize_double(y, &y_exponent);
    exponent -= y_exponent + (a < b);
    a = a < b ? a + a : a;

    /* Newton's method leaves the quotient within a unit, and the exact remainder settles it. */
    double reciprocal = gen_inv(b);
    for (int step = 0; step < 2; step++)
        reciprocal = FMA(FMA(-b, reciprocal, 1), reciprocal, reciprocal);
    double quotient = a * reciprocal;
    quotient = FMA(FMA(-b, quotient, a), reciprocal, quotient);
    double rest = FMA(-b, quotient, a);
    if (__builtin_fabs(rest) > b * (ULP / 2))
        quotient += __builtin_copysign(ULP, rest);

    double magnitude = exponent > 1023 ? INFINITY
                       : exponent >= -1022
                           ? scale_normal(quotient, exponent)
                           : scale_to_denormal(quotient, FMA(-b, quotient, a), exponent);
    return __builtin_copysign(magnitude, as_double(as_ulong(x) ^ as_ulong(y)));
}

double __genpipe_sqrt_double(double x)
{
    if (!is_ordinary(x) || x < 0)
        return x < 0 ? NAN : x;
    int exponent;
    double square = normalize_double(x, &exponent);
    square = exponent & 1 ? square + square : square;

    double inverse = gen_rsq(square), root = square * inverse, half_inverse = inverse * 0.5;
    for (int step = 0; step < 2; step++) {
        double error = FMA(-root, half_inverse, 0.5);
        root = FMA(root, error, root);
        half_inverse = FMA(half_inverse, error, half_inverse);
    }
    root = FMA(FMA(-root, root, square), half_inverse, root);
    double excess = FMA(-root, root, square);
    root += excess > root * ULP ? ULP : excess <= -root * ULP ? -ULP : 0;
    return scale_normal(root, exponent >> 1);
}

/* From 2^52 on every double is whole, so adding that rounds. */
double __genpipe_rint_double(double x)
{
    double size = __builtin_fabs(x);
    return __builtin_copysign(size < 0x1p52 ? size + 0x1p52 - 0x1p52 : size, x);
}

double __genpipe_floor_double(double x)
{
    double nearest = __genpipe_rint_double(x);
    return nearest > x ? nearest - 1 : nearest;
}

double __genpipe_ceil_double(double x)
{
    return -__genpipe_floor_double(-x);
}

double __genpipe_trunc_double(double x)
{
    return __builtin_copysign(__genpipe_floor_double(__builtin_fabs(x)), x);
}

double __genpipe_round_double(double x)
{
    double whole = __genpipe_trunc_double(x);
    return whole + __builtin_copysign(__builtin_fabs(x - whole) >= 0.5, x);
}

/* A float that rounds to the same half as x: an inexact one is made odd, so it is never a tie. */
float __genpipe_narrow_double(double x)
{
    float nearest = x;
    if (!(nearest < x || nearest > x))
        return nearest;
    return as_float((as_uint(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(x))) | 1);
}
