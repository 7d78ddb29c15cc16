/* The builtins that libclc 19 lacks, or gets wrong. */
#include "gen.h"

#if __clang_major__ < 20
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define FOR_LENGTH(n, type)                                                                        \
    OVERLOAD type##n mad_hi(type##n x, type##n y, type##n z) { return mul_hi(x, y) + z; }          \
    OVERLOAD type##n ctz(type##n x) { return popcount((type##n)(~x & (x - (type)1))); }
#define PREFETCH(type)                                                                             \
    OVERLOAD void prefetch(const global type##3 *p, size_t count) { (void)p, (void)count; }
#define INTEGER(type) FOR_LENGTH(, type) LENGTHS(FOR_LENGTH, type) PREFETCH(type)
#define SMOOTH_STEP(n, type)                                                                       \
    OVERLOAD type##n smoothstep(type##n low, type##n high, type##n x);                             \
    OVERLOAD type##n smoothstep(type low, type high, type##n x)                                    \
    { return smoothstep((type##n)low, (type##n)high, x); }
/* Its clamp lets a NaN through, and its nan(0) of doubles is infinity. */
#define CLAMP(n, type, bound)                                                                      \
    OVERLOAD type##n clamp(type##n x, bound low, bound high)                                       \
    { return __builtin_elementwise_min(__builtin_elementwise_max(x, (type##n)low), (type##n)high); }
#define VECTOR_CLAMPS(n, type) CLAMP(n, type, type) CLAMP(n, type, type##n)
#define CLAMPS(type) CLAMP(, type, type) LENGTHS(VECTOR_CLAMPS, type)
#define QUIET_NAN(n, type)                                                                         \
    OVERLOAD type##n nan(ulong##n code) { return as_##type##n(code | 0x7FF8000000000000UL); }

/* It rounds the largest integers up to `limit` even where the mode says down. */
#define ROUND_DOWN(real, bits, type, limit)                                                        \
    OVERLOAD real convert_##real##_rtn(type x)                                                     \
    {                                                                                              \
        real nearest = x;                                                                          \
        bool is_above = nearest >= (real)limit || (type)nearest > x;                               \
        return as_##real(as_##bits(nearest) - (nearest < 0 ? -is_above : is_above));               \
    }                                                                                              \
    OVERLOAD real convert_##real##_rtp(type x);                                                    \
    OVERLOAD real convert_##real##_rtz(type x)                                                     \
    { return x > 0 ? convert_##real##_rtn(x) : convert_##real##_rtp(x); }                          \
    LENGTHS(VECTOR_CONVERSION, real, type, rtn) LENGTHS(VECTOR_CONVERSION, real, type, rtz)
#define VECTOR_CONVERSION(n, real, type, mode)                                                     \
    OVERLOAD real##n convert_##real##n##_##mode(type##n x)                                         \
    { return ELEMENTS(real, n, CALL1, convert_##real##_##mode); }

INTEGER(char)
INTEGER(uchar)
INTEGER(short)
INTEGER(ushort)
INTEGER(int)
INTEGER(uint)
INTEGER(long)
INTEGER(ulong)
PREFETCH(float)
PREFETCH(double)
LENGTHS(SMOOTH_STEP, double)
CLAMPS(float)
CLAMPS(double)
QUIET_NAN(, double)
LENGTHS(QUIET_NAN, double)
ROUND_DOWN(float, int, int, 0x1p31f)
ROUND_DOWN(float, int, uint, 0x1p32f)
ROUND_DOWN(float, int, long, 0x1p63f)
ROUND_DOWN(float, int, ulong, 0x1p64f)
ROUND_DOWN(double, long, long, 0x1p63f)
ROUND_DOWN(double, long, ulong, 0x1p64f)
#endif
