/* The math functions on floats. */
#define IS_DOUBLE 0

#include "math/arcs.h"
#include "math/exact.h"
#include "math/exponential.h"
#include "math/logarithm.h"
#include "math/power.h"
#include "math/roots.h"
#include "math/special.h"
#include "math/trigonometric.h"

/* These are defined up to 2^16 only. */

OVERLOAD float half_sin(float x)
{
    return sine_of_half_turns(reduce_small(x, 1, false));
}

OVERLOAD float half_cos(float x)
{
    return sine_of_half_turns(reduce_small(x, 1, true));
}

OVERLOAD float half_tan(float x)
{
    return tangent(reduce_small(x, 2, false));
}
