/* Builtins for which the hardware's instructions are accurate enough. These replace libclc's. */
#include "gen.h"

#define FUNCTION1(name, result)                                                                    \
    OVERLOAD float name(float x) { return result; }                                                \
    VECTORS(UNARY, float, name)
#define FUNCTION2(type, name, result)                                                              \
    OVERLOAD type name(type x, type y) { return result; }                                          \
    VECTORS(BINARY, type, name)

FUNCTION1(rsqrt, gen_rsq(x))
FUNCTION1(exp2, gen_exp2(x))

/* e^x = 2^k * 2^((x - k ln 2) log2 e). ln 2 comes in two parts, so that the difference is exact. */
static float exponential(float x)
{
    float k = __builtin_truncf(x * M_LOG2E_F);
    float rest = __builtin_fmaf(k, -0x1.7f7d1cp-20f, __builtin_fmaf(k, -0x1.62e4p-1f, x));
    float result = gen_exp2(k) * gen_exp2(rest * M_LOG2E_F);
    return x < -105.0f ? 0.0f : x > 105.0f ? INFINITY : result;
}
FUNCTION1(exp, exponential(x))

/* libclc's vector forms of these have no branch, so they always reduce as for a huge argument. */
#define BY_ELEMENT(name) OVERLOAD float name(float x); VECTORS(UNARY, float, name)
BY_ELEMENT(sin)
BY_ELEMENT(cos)
BY_ELEMENT(tan)

FUNCTION1(native_sqrt, gen_sqrt(x))
FUNCTION1(native_rsqrt, gen_rsq(x))
FUNCTION1(native_recip, gen_inv(x))
FUNCTION1(native_exp2, gen_exp2(x))
FUNCTION1(native_exp, gen_exp2(M_LOG2E_F *(x)))
FUNCTION1(native_exp10, gen_exp2(M_LN10_F / M_LN2_F * x))
FUNCTION1(native_log2, gen_log2(x))
FUNCTION1(native_log, gen_log2(x) * M_LN2_F)
FUNCTION1(native_log10, gen_log2(x) * (M_LN2_F / M_LN10_F))
FUNCTION1(native_sin, gen_sin(x))
FUNCTION1(native_cos, gen_cos(x))
FUNCTION1(native_tan, gen_sin(x) * gen_inv(gen_cos(x)))
FUNCTION2(float, native_divide, gen_inv(y) * x)
FUNCTION2(float, native_powr, gen_exp2(gen_log2(x) * y))

/* What these give for factors beyond 24 bits is up to the implementation. */
#define MULTIPLY24(type)                                                                           \
    FUNCTION2(type, mul24, (uint)x * (uint)y)                                                      \
    OVERLOAD type mad24(type x, type y, type z) { return (uint)x * (uint)y + (uint)z; }            \
    VECTORS(TERNARY, type, mad24)
MULTIPLY24(int)
MULTIPLY24(uint)
