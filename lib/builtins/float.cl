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
