/* The math functions on doubles, and what lower calls to round them. */
#define IS_DOUBLE 1

#include "math/arcs.h"
#include "math/exact.h"
#include "math/exponential.h"
#include "math/logarithm.h"
#include "math/power.h"
#include "math/roots.h"
#include "math/special.h"
#include "math/trigonometric.h"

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
