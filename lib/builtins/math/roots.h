/* Roots, and the lengths of vectors. */
#pragma once

#include "exact.h"

/* For a moderate x. */
HELPER real inverse_root(real x)
{
    real estimate = gen_rsq(x), error = fma(-x * estimate, estimate, 1);
    return IS_DOUBLE ? fma(fma(error, 0.375f, 0.5f), error * estimate, estimate) : estimate;
}

OVERLOAD real rsqrt(real x)
{
    if (!IS_DOUBLE)
        return gen_rsq(x);
    real factor, reduced = reduce_for_root(x, -2, &factor);
    return inverse_root(reduced) * factor;
}

OVERLOAD real cbrt(real x)
{
    real factor, cube = reduce_for_root(fabs(x), 3, &factor);
    real estimate = gen_exp2(gen_log2(cube) * (1 / 3.0f));
    for (int step = 0; step < BY_TYPE(1, 2); step++) {
        real square = estimate * estimate;
        estimate = fma(fma(-square, estimate, cube), gen_inv(3 * (float)square), estimate);
    }
    return flip_sign(estimate * factor, top(x));
}

HELPER real sum_of_squares(real4 v)
{
    return fma(v.x, v.x, fma(v.y, v.y, fma(v.z, v.z, v.w * v.w)));
}

HELPER real largest_size(real4 v)
{
    return fmax(fmax(fabs(v.x), fabs(v.y)), fmax(fabs(v.z), fabs(v.w)));
}

/* Of the power of two that brings the largest element near 1. */
HELPER int scaling_exponent(real4 v)
{
    return min(max(BIAS - (top(largest_size(v)) >> EXPONENT_SHIFT), 1 - BIAS), BIAS - 1);
}

/* The length is the root of the result times *factor. */
HELPER real squared_length(real4 v, real *factor)
{
    *factor = 1;
    if (is_moderate_positive(top(sum_of_squares(v))))
        return sum_of_squares(v);
    *factor = power_of_two(-scaling_exponent(v));
    return sum_of_squares(v * power_of_two(scaling_exponent(v)));
}

OVERLOAD real hypot(real x, real y)
{
    real factor, square = squared_length((real4)(x, y, 0, 0), &factor);
    return fmax(fabs(x), fabs(y)) == INFINITY ? INFINITY : root(square) * factor;
}

HELPER real length_of(real4 v)
{
    real factor, square = squared_length(v, &factor);
    return BY_TYPE(gen_sqrt(square), square == INFINITY ? square : root(square)) * factor;
}

HELPER real4 normalized(real4 v)
{
    real square = sum_of_squares(v);
    if (!is_moderate_positive(top(square))) {
        if (largest_size(v) == INFINITY)
            for (int i = 0; i < 4; i++)
                v[i] = fabs(v[i]) == INFINITY ? copysign(1, v[i]) : 0 * v[i];
        else
            v *= power_of_two(scaling_exponent(v));
        square = sum_of_squares(v) == 0 ? 1 : sum_of_squares(v);
    }
    return v * inverse_root(square);
}

#define GEOMETRY(type, elements, ...)                                                              \
    OVERLOAD real length(type v) { return length_of((real4)(v, ##__VA_ARGS__)); }                  \
    OVERLOAD real distance(type from, type to) { return length(from - to); }                       \
    OVERLOAD type normalize(type v) { return normalized((real4)(v, ##__VA_ARGS__)).elements; }
GEOMETRY(real2, xy, 0, 0)
GEOMETRY(real3, xyz, 0)
GEOMETRY(real4, xyzw)

OVERLOAD real normalize(real x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x + x;
}
