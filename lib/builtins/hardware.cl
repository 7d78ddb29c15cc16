/* Builtins for which the hardware's instructions are accurate enough. These replace libclc's. */
#include "gen.h"

#define FUNCTION1(name, result)                                                                    \
    OVERLOAD float name(float x) { return result; }                                                \
    LENGTHS(UNARY, float, name)
#define FUNCTION2(type, name, result)                                                              \
    OVERLOAD type name(type x, type y) { return result; }                                          \
    LENGTHS(BINARY, type, name)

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

/* The half_ forms may be off by 8192 ulp, but keep the edge cases of the full ones. */
FUNCTION1(half_sqrt, gen_sqrt(x))
FUNCTION1(half_rsqrt, gen_rsq(x))
FUNCTION1(half_recip, gen_inv(x))
FUNCTION1(half_exp2, gen_exp2(x))
FUNCTION1(half_exp, native_exp(x))
FUNCTION1(half_exp10, native_exp10(x))
FUNCTION1(half_log2, log2(x))
FUNCTION1(half_log, log(x))
FUNCTION1(half_log10, log10(x))
FUNCTION2(float, half_powr, powr(x, y))

/* Where relaxed math is allowed, prep calls these for the builtins that it makes no intrinsics. */
FUNCTION1(relaxed_sinpi, native_sin(M_PI_F *(x)))
FUNCTION1(relaxed_cospi, native_cos(M_PI_F *(x)))
FUNCTION2(float, relaxed_powr, native_powr(x, y))

/* |x|^y, with the sign of x if `parity` is odd. */
static float signed_power(float x, float y, int parity)
{
    float size = native_powr(__builtin_fabsf(x), y);
    return as_float(as_uint(size) | (as_uint(x) & (uint)parity << 31));
}

OVERLOAD float relaxed_pown(float x, int n)
{
    return n == 2 ? x * x : signed_power(x, n, n);
}
LENGTHS(WITH_INTEGER, float, relaxed_pown)

OVERLOAD float relaxed_rootn(float x, int n)
{
    return signed_power(x, gen_inv(n), n);
}
LENGTHS(WITH_INTEGER, float, relaxed_rootn)

OVERLOAD float relaxed_sincos(float x, private float *cosine)
{
    *cosine = gen_cos(x);
    return gen_sin(x);
}
WITH_POINTER(float, relaxed_sincos, float)

#define AVERAGE(type, average) FUNCTION2(type, rhadd, average(x, y))
AVERAGE(char, gen_avg)
AVERAGE(uchar, gen_avg)
AVERAGE(short, gen_avg)
AVERAGE(ushort, gen_avg)
AVERAGE(int, gen_avg)
AVERAGE(uint, gen_uavg)

/* What these give for factors beyond 24 bits is up to the implementation. */
#define MULTIPLY24(type)                                                                           \
    FUNCTION2(type, mul24, (uint)x * (uint)y)                                                      \
    OVERLOAD type mad24(type x, type y, type z) { return (uint)x * (uint)y + (uint)z; }            \
    LENGTHS(TERNARY, type, mad24)
MULTIPLY24(int)
MULTIPLY24(uint)
