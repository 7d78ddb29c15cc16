/* Inverse trigonometric functions. Each gives a half turn as `straight`: pi, or 1 for the forms
 * whose names end in pi. */
#pragma once

#include "real.h"

/* (asin(x) / x - 1) / x^2 in x^2, for |x| up to 0.5. */
TERMS(asin_terms, (0x1.5555cap-3, 0x1.33016ap-4, 0x1.748a3p-5, 0x1.8bb4eep-6, 0x1.59cce4p-5),
      (0x1.5555555555385p-3, 0x1.333333336fc23p-4, 0x1.6db6db41b30cp-5, 0x1.f1c72c767845cp-6,
       0x1.6e89eebb198e6p-6, 0x1.1c6c318fd0bd1p-6, 0x1.c6f7d312e81b1p-7, 0x1.8ee8871454657p-7,
       0x1.aa95caa290b76p-8, 0x1.40c43087d1a38p-6, -0x1.0b0eacee87ce4p-6, 0x1.05d658d1f58dcp-5));

/* (atan(x) / x - 1) / x^2 in x^2, for |x| up to 1. */
TERMS(atan_terms,
      (-0x1.5554dcp-2, 0x1.9978ecp-3, -0x1.230a9cp-3, 0x1.b4df3ep-4, -0x1.3552bcp-4, 0x1.61f4cp-5,
       -0x1.0c2136p-6, 0x1.7ebd04p-9),
      (-0x1.555555555544bp-2, 0x1.9999999984002p-3, -0x1.2492491f9ec7ep-3, 0x1.c71c709d6df26p-4,
       -0x1.745d02265930cp-4, 0x1.3b12b278661a1p-4, -0x1.110899c349059p-4, 0x1.e177f4411faa5p-5,
       -0x1.ad322def8d94fp-5, 0x1.7ee24a71bf40ep-5, -0x1.4f413b00a02ccp-5, 0x1.170ed9194ccc1p-5,
       -0x1.a71358118fdc9p-6, 0x1.1617ffe3d6ca7p-6, -0x1.2cd7c39ef72dcp-7, 0x1.f9253d63dc67ep-9,
       -0x1.30f31b390f82ap-10, 0x1.d35353a0c364p-13, -0x1.538bf4d7f4521p-16));

HELPER real in_units(real radians, real straight)
{
    return straight == PI ? radians : radians * BY_TYPE(M_1_PI_F, M_1_PI);
}

/* asin(|x|) up to 0.5, and acos(|x|) / 2 beyond. */
HELPER real small_arc(real x, real straight)
{
    bool is_near = fabs(x) <= 0.5f;
    real square = is_near ? x * x : fma(fabs(x), -0.5f, 0.5f);
    real sine = is_near ? fabs(x) : root(square);
    return in_units(fma(POLYNOMIAL(asin_terms, square) * square, sine, sine), straight);
}

HELPER real arc_sine(real x, real straight)
{
    real arc = small_arc(x, straight);
    return copysign(fabs(x) <= 0.5f ? arc : fma(-2, arc, straight / 2), x);
}

HELPER real arc_cosine(real x, real straight)
{
    real arc = copysign(small_arc(x, straight), x);
    return fabs(x) <= 0.5f ? straight / 2 - arc : fma(2, arc, x < 0 ? straight : 0);
}

/* The angle whose tangent is the ratio, from 0 to 1, or if it is steep, the ratio's reciprocal. */
HELPER real arc_of_ratio(real ratio, bool is_steep, real straight)
{
    real square = ratio * ratio;
    real arc = in_units(fma(POLYNOMIAL(atan_terms, square) * square, ratio, ratio), straight);
    return is_steep ? straight / 2 - arc : arc;
}

HELPER real arc_tangent(real x, real straight)
{
    real size = fabs(x), inverse = reciprocal(BY_TYPE(size, fmin(size, 0x1p60)));
    return copysign(arc_of_ratio(size > 1 ? inverse : size, size > 1, straight), x);
}

HELPER real arc_of_point(real y, real x, real straight)
{
    bool is_steep = fabs(y) > fabs(x);
    real ratio = fabs(is_steep ? x : y) / fabs(is_steep ? y : x);
    real arc = arc_of_ratio(ratio, is_steep, straight);
    arc = fabs(x) != fabs(y) ? arc : x == 0 ? 0 : straight / 4;
    return copysign(top(x) & SIGN ? straight - arc : arc, y);
}

#define ARCS(suffix, straight)                                                                     \
    OVERLOAD real asin##suffix(real x) { return arc_sine(x, straight); }                           \
    OVERLOAD real acos##suffix(real x) { return arc_cosine(x, straight); }                         \
    OVERLOAD real atan##suffix(real x) { return arc_tangent(x, straight); }                        \
    OVERLOAD real atan2##suffix(real y, real x) { return arc_of_point(y, x, straight); }
ARCS(, PI)
ARCS(pi, 1)
