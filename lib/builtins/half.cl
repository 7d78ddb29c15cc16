/* The builtins on half, which libclc's build lacks. Math is that of float, rounded once more. */
#include "gen.h"

#include <opencl-c.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

#define EVERY(define, ...) define(, __VA_ARGS__) LENGTHS(define, __VA_ARGS__)
#define WIDE(n, x) convert_float##n(x)
#define NARROW(n, x) convert_half##n(x)

/* Conversions */

/* Each takes the nearest half, and steps back if that lies on the wrong side. */
#define DIRECTED(type)                                                                             \
    static half type##_rte(type x) { return x; }                                                   \
    static half type##_rtz(type x) { return stepped(x, -(x > 0 ? (half)x > x : (half)x < x)); }    \
    static half type##_rtp(type x) { return stepped(x, (half)x < x ? (x > 0 ? 1 : -1) : 0); }      \
    static half type##_rtn(type x) { return stepped(x, (half)x > x ? (x < 0 ? 1 : -1) : 0); }

static half stepped(half x, int away_from_zero)
{
    return as_half((ushort)(as_ushort(x) + away_from_zero));
}
DIRECTED(float)
DIRECTED(double)

#define MODES(define, ...)                                                                         \
    define(__VA_ARGS__, , _rte) define(__VA_ARGS__, _rte, _rte) define(__VA_ARGS__, _rtz, _rtz)    \
    define(__VA_ARGS__, _rtp, _rtp) define(__VA_ARGS__, _rtn, _rtn)

/* An integer that a float cannot hold is far beyond the halves too. */
#define TO_HALF_VECTOR(n, from, rounder, suffix)                                                   \
    OVERLOAD half##n convert_half##n##suffix(from##n x)                                            \
    { return ELEMENTS(half, n, CALL1, rounder); }
#define TO_HALF(from, through, suffix, mode)                                                       \
    OVERLOAD half convert_half##suffix(from x) { return through##mode(x); }                        \
    LENGTHS(TO_HALF_VECTOR, from, through##mode, suffix)

#define EXACT_VECTOR(n, to, suffix)                                                                \
    OVERLOAD to##n convert_##to##n##suffix(half##n x) { return __builtin_convertvector(x, to##n); }
#define EXACT(to, suffix, mode)                                                                    \
    OVERLOAD to convert_##to##suffix(half x) { return x; }                                         \
    LENGTHS(EXACT_VECTOR, to, suffix)

#define TO_INTEGER(n, to, suffix)                                                                  \
    OVERLOAD to##n convert_##to##n##suffix(half##n x)                                              \
    { return convert_##to##n##suffix(WIDE(n, x)); }
#define INTEGER(type, suffix, mode)                                                                \
    TO_HALF(type, float, suffix, mode) EVERY(TO_INTEGER, type, suffix)

MODES(EXACT, half)
MODES(EXACT, float)
MODES(EXACT, double)
MODES(TO_HALF, float, float)
MODES(TO_HALF, double, double)
MODES(INTEGER, char)
MODES(INTEGER, uchar)
MODES(INTEGER, short)
MODES(INTEGER, ushort)
MODES(INTEGER, int)
MODES(INTEGER, uint)
MODES(INTEGER, long)
MODES(INTEGER, ulong)

/* Through float */

#define ONE(n, name) OVERLOAD half##n name(half##n x) { return NARROW(n, name(WIDE(n, x))); }
#define TWO(n, name)                                                                               \
    OVERLOAD half##n name(half##n x, half##n y) { return NARROW(n, name(WIDE(n, x), WIDE(n, y))); }
#define THREE(n, name)                                                                             \
    OVERLOAD half##n name(half##n x, half##n y, half##n z)                                         \
    { return NARROW(n, name(WIDE(n, x), WIDE(n, y), WIDE(n, z))); }
#define AND_INTEGER(n, name)                                                                       \
    OVERLOAD half##n name(half##n x, int##n y) { return NARROW(n, name(WIDE(n, x), y)); }

/* Our half_ forms of these are shorter, and still far more accurate than a half. */
#define SHORT(n, name)                                                                             \
    OVERLOAD half##n name(half##n x) { return NARROW(n, half_##name(WIDE(n, x))); }

#define THROUGH_FLOAT(n, ...)                                                                      \
    ONE(n, acos) ONE(n, acosh) ONE(n, acospi) ONE(n, asin) ONE(n, asinh) ONE(n, asinpi)            \
    ONE(n, atan) ONE(n, atanh) ONE(n, atanpi) ONE(n, cbrt) ONE(n, ceil) ONE(n, cosh) ONE(n, cospi) \
    ONE(n, degrees) ONE(n, erf) ONE(n, erfc) ONE(n, exp2) ONE(n, expm1) ONE(n, fabs) ONE(n, floor) \
    ONE(n, lgamma) ONE(n, log) ONE(n, log10) ONE(n, log1p) ONE(n, log2) ONE(n, logb)               \
    ONE(n, radians) ONE(n, rint) ONE(n, round) ONE(n, rsqrt) ONE(n, sign) ONE(n, sinh)             \
    ONE(n, sinpi) ONE(n, sqrt) ONE(n, tanh) ONE(n, tanpi) ONE(n, tgamma) ONE(n, trunc)             \
    SHORT(n, cos) SHORT(n, exp) SHORT(n, exp10) SHORT(n, sin) SHORT(n, tan)                        \
    TWO(n, atan2) TWO(n, atan2pi) TWO(n, fdim) TWO(n, fmax) TWO(n, fmin) TWO(n, fmod)              \
    TWO(n, hypot) TWO(n, max) TWO(n, maxmag) TWO(n, min) TWO(n, minmag) TWO(n, pow) TWO(n, powr)   \
    TWO(n, remainder) TWO(n, step)                                                                 \
    THREE(n, clamp) THREE(n, mix) THREE(n, smoothstep)                               \
    AND_INTEGER(n, ldexp) AND_INTEGER(n, pown) AND_INTEGER(n, rootn)                               \
    OVERLOAD int##n ilogb(half##n x) { return ilogb(WIDE(n, x)); }
EVERY(THROUGH_FLOAT, )

#define WITH_SCALARS(n, V)                                                                         \
    OVERLOAD V##n fmax(V##n x, V y) { return fmax(x, (V##n)y); }                                   \
    OVERLOAD V##n fmin(V##n x, V y) { return fmin(x, (V##n)y); }                                   \
    OVERLOAD V##n max(V##n x, V y) { return max(x, (V##n)y); }                                     \
    OVERLOAD V##n min(V##n x, V y) { return min(x, (V##n)y); }                                     \
    OVERLOAD V##n ldexp(V##n x, int y) { return ldexp(x, (int##n)y); }                             \
    OVERLOAD V##n clamp(V##n x, V low, V high) { return clamp(x, (V##n)low, (V##n)high); }         \
    OVERLOAD V##n mix(V##n x, V##n y, V share) { return mix(x, y, (V##n)share); }                  \
    OVERLOAD V##n step(V edge, V##n x) { return step((V##n)edge, x); }                             \
    OVERLOAD V##n smoothstep(V low, V high, V##n x) { return smoothstep((V##n)low, (V##n)high, x); }
LENGTHS(WITH_SCALARS, half)

#define GEOMETRY(n)                                                                                \
    ONE(n, normalize)                                                                              \
    OVERLOAD half dot(half##n x, half##n y) { return dot(WIDE(n, x), WIDE(n, y)); }                \
    OVERLOAD half length(half##n x) { return fast_length(WIDE(n, x)); }                            \
    OVERLOAD half distance(half##n x, half##n y) { return fast_distance(WIDE(n, x), WIDE(n, y)); }
GEOMETRY()
GEOMETRY(2)
GEOMETRY(3)
GEOMETRY(4)
TWO(3, cross)
TWO(4, cross)

#define SECOND_HALF(name, result)                                                                  \
    OVERLOAD half name(half x, private half *out)                                                  \
    {                                                                                              \
        float second, first = name((float)x, &second);                                             \
        *out = second;                                                                             \
        return result;                                                                             \
    }                                                                                              \
    WITH_POINTER(half, name, half)
SECOND_HALF(sincos, first)
SECOND_HALF(modf, first)
SECOND_HALF(fract, first > 0x1.ffcp-1f ? 0x1.ffcp-1f : first)

#define SECOND_INTEGER(name, operands)                                                             \
    OVERLOAD half name(operands(half, ), private int *out)                                         \
    { return name(operands((float), ), out); }                                                     \
    POINTER_FORMS(half, name, int, operands)
SECOND_INTEGER(frexp, ONLY_X)
SECOND_INTEGER(lgamma_r, ONLY_X)
SECOND_INTEGER(remquo, X_AND_Y)

/* Where float's result would be slow or wrong */

OVERLOAD half mad(half x, half y, half z)
{
#pragma clang fp contract(fast)
    return (float)x * y + z;
}
LENGTHS(TERNARY, half, mad)

OVERLOAD half fma(half x, half y, half z)
{
    return __builtin_fmaf16(x, y, z);
}
LENGTHS(TERNARY, half, fma)

OVERLOAD half nextafter(half x, half y)
{
    if (!(x < y || x > y))
        return x != x ? x : y;
    return x == 0 ? copysign(as_half((ushort)1), y) : stepped(x, (x < y) == (x > 0) ? 1 : -1);
}
LENGTHS(BINARY, half, nextafter)

/* Bits and comparisons */

#define BITS(n, x) as_ushort##n(x)
#define MASK(n, bits) ((ushort##n)(bits))
#define SIZE(n, x) (ushort##n)(BITS(n, x) & MASK(n, 0x7FFF))
#define TEST1(result, n, name, holds) OVERLOAD result name(half##n x) { return holds; }
#define TEST2(result, n, name, holds) OVERLOAD result name(half##n x, half##n y) { return holds; }
#define TESTS(n, result)                                                                           \
    TEST2(result##n, n, isequal, x == y) TEST2(result##n, n, isnotequal, x != y)                   \
    TEST2(result##n, n, isgreater, x > y) TEST2(result##n, n, isgreaterequal, x >= y)              \
    TEST2(result##n, n, isless, x < y) TEST2(result##n, n, islessequal, x <= y)                    \
    TEST2(result##n, n, islessgreater, x < y || x > y)                                             \
    TEST2(result##n, n, isordered, x == x && y == y)                                               \
    TEST2(result##n, n, isunordered, x != x || y != y)                                             \
    TEST1(result##n, n, isnan, x != x) TEST1(result##n, n, isinf, SIZE(n, x) == MASK(n, 0x7C00))   \
    TEST1(result##n, n, isfinite, SIZE(n, x) < MASK(n, 0x7C00))                                    \
    TEST1(result##n, n, isnormal, SIZE(n, x) >= MASK(n, 0x400) && isfinite(x))                     \
    TEST1(result##n, n, signbit, BITS(n, x) >= MASK(n, 0x8000))
TESTS(, int)
LENGTHS(TESTS, short)

#define SELECT(n, Condition)                                                                       \
    OVERLOAD half##n select(half##n x, half##n y, Condition##n chosen) { return chosen ? y : x; }
#define ON_BITS(n, ...)                                                                            \
    SELECT(n, short) SELECT(n, ushort)                                                             \
    OVERLOAD half##n bitselect(half##n x, half##n y, half##n z)                                    \
    { return as_half##n(bitselect(BITS(n, x), BITS(n, y), BITS(n, z))); }                          \
    OVERLOAD half##n copysign(half##n x, half##n y)                                                \
    { return __builtin_elementwise_copysign(x, y); }                                               \
    OVERLOAD half##n nan(ushort##n code)                                                           \
    { return as_half##n((ushort##n)(code | MASK(n, 0x7E00))); }                                    \
    OVERLOAD void prefetch(const global half##n *p, size_t count) { (void)p, (void)count; }
EVERY(ON_BITS, )

#define SHUFFLE(m, n)                                                                              \
    OVERLOAD half##n shuffle(half##m x, ushort##n mask)                                            \
    { return as_half##n(shuffle(BITS(m, x), mask)); }                                              \
    OVERLOAD half##n shuffle2(half##m x, half##m y, ushort##n mask)                                \
    { return as_half##n(shuffle2(BITS(m, x), BITS(m, y), mask)); }
#define SHUFFLES(m) SHUFFLE(m, 2) SHUFFLE(m, 4) SHUFFLE(m, 8) SHUFFLE(m, 16)
SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)

/* Loads and stores. A copy makes one wide access, aligned as the type `Unit` that it counts in. */

#define BYTES(n) ((n + 0 ?: 1) * sizeof(half))
#define LOAD(n, result, name, space, Unit, stride)                                                 \
    OVERLOAD result##n name(size_t index, const space half *p)                                     \
    {                                                                                              \
        half##n x = 0;                                                                             \
        __builtin_memcpy(&x, (const space Unit *)p + stride * index, BYTES(n));                    \
        return convert_##result##n(x);                                                             \
    }
#define STORE(n, from, name, space, Unit, stride, mode)                                            \
    OVERLOAD void name(from##n x, size_t index, space half *p)                                     \
    {                                                                                              \
        half##n halves = convert_half##n##mode(x);                                                 \
        __builtin_memcpy((space Unit *)p + stride * index, &halves, BYTES(n));                     \
    }
#define LOADS(n, space)                                                                            \
    LOAD(n, half, vload##n, space, half, n) LOAD(n, float, vload_half##n, space, half, n)          \
    LOAD(n, float, vloada_half##n, space, half##n, 1)

/* libclc has these too, but rounds a denormal to zero in every mode. */
#define ROUNDING_VECTORS(n, from, space, suffix)                                                   \
    STORE(n, from, vstore_half##n##suffix, space, half, n, suffix)                                 \
    STORE(n, from, vstorea_half##n##suffix, space, half##n, 1, suffix)
#define ROUNDING_STORES(from, space, suffix, mode)                                                 \
    STORE(, from, vstore_half##suffix, space, half, 1, suffix)                                     \
    LENGTHS(ROUNDING_VECTORS, from, space, suffix)
#define PLAIN_STORE(n, space) STORE(n, half, vstore##n, space, half, n, )
#define ACCESSES(space)                                                                            \
    LENGTHS(LOADS, space) LENGTHS(PLAIN_STORE, space)                                              \
    MODES(ROUNDING_STORES, float, space) MODES(ROUNDING_STORES, double, space)
LENGTHS(LOADS, constant)
ACCESSES(global)
ACCESSES(local)
ACCESSES(private)
