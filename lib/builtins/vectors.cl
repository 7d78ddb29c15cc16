/* The vector forms of the math functions. Apart from the scalar ones, they stay calls, and prep has
 * to read and tidy each function only once. */
#include "gen.h"

#define FORMS1(type, name) OVERLOAD type name(type x); LENGTHS(UNARY, type, name)
#define FORMS2(type, name) OVERLOAD type name(type x, type y); LENGTHS(BINARY, type, name)
#define INTEGER_FORMS(type, name)                                                                  \
    OVERLOAD type name(type x, int y); LENGTHS(WITH_INTEGER, type, name)
#define SECOND_FORMS(type, name, second, operands)                                                 \
    OVERLOAD type name(operands(type, ), private second *out);                                     \
    POINTER_FORMS(type, name, second, operands)
#define SCALAR_EXPONENT(n, type)                                                                   \
    OVERLOAD type##n ldexp(type##n x, int exponent) { return ldexp(x, (int##n)exponent); }

#define ALL_FORMS(type)                                                                            \
    OWN_UNARY(FORMS1, type) OWN_BINARY(FORMS2, type) OWN_WITH_INTEGER(INTEGER_FORMS, type)         \
    SECOND_FORMS(type, sincos, type, ONLY_X) SECOND_FORMS(type, fract, type, ONLY_X)               \
    SECOND_FORMS(type, lgamma_r, int, ONLY_X) SECOND_FORMS(type, remquo, int, X_AND_Y)             \
    SECOND_FORMS(type, frexp, int, ONLY_X) LENGTHS(SCALAR_EXPONENT, type)

#define OWN_UNARY(X, t)                                                                            \
    X(t, acos) X(t, acosh) X(t, acospi) X(t, asin) X(t, asinh) X(t, asinpi) X(t, atan) X(t, atanh) \
    X(t, atanpi) X(t, cbrt) X(t, cos) X(t, cosh) X(t, cospi) X(t, erf) X(t, erfc) X(t, exp)        \
    X(t, exp10) X(t, exp2) X(t, expm1) X(t, lgamma) X(t, log) X(t, log10) X(t, log1p) X(t, log2)   \
    X(t, rsqrt) X(t, sign) X(t, sin) X(t, sinh) X(t, sinpi) X(t, tan) X(t, tanh) X(t, tanpi)       \
    X(t, tgamma)
#define OWN_BINARY(X, t)                                                                           \
    X(t, atan2) X(t, atan2pi) X(t, fmod) X(t, hypot) X(t, nextafter) X(t, pow) X(t, powr)          \
    X(t, remainder)
#define OWN_WITH_INTEGER(X, t) X(t, ldexp) X(t, pown) X(t, rootn)

ALL_FORMS(float)
ALL_FORMS(double)
FORMS1(float, half_sin)
FORMS1(float, half_cos)
FORMS1(float, half_tan)
