/* Saturating conversions to integers. LLVM's intrinsics give 0 for NaN, as OpenCL asks. */
#include "gen.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* `to` and `from` are OpenCL's types, and `intrinsic` is the end of LLVM's name. */
#define SATURATE(to, from, intrinsic)                                                              \
    to saturate_##to##_##from(from x) __asm("llvm.fpto" intrinsic);                                \
    OVERLOAD to convert_##to##_sat(from x) { return saturate_##to##_##from(x); }                   \
    OVERLOAD to convert_##to##_sat_rtz(from x) { return saturate_##to##_##from(x); }               \
    ROUNDED(to, from, rte, roundeven) ROUNDED(to, from, rtp, ceil) ROUNDED(to, from, rtn, floor)
#define ROUNDED(to, from, mode, round)                                                             \
    OVERLOAD to convert_##to##_sat_##mode(from x)                                                  \
    { return saturate_##to##_##from(__builtin_elementwise_##round(x)); }
#define VECTOR(n, to, sign, integer, from, real)                                                   \
    SATURATE(to##n, from##n, #sign "i.sat.v" #n #integer ".v" #n #real)
#define ALL_LENGTHS(to, sign, integer, from, real)                                                 \
    SATURATE(to, from, #sign "i.sat." #integer "." #real)                                          \
    LENGTHS(VECTOR, to, sign, integer, from, real)
#define FROM_REALS(...)                                                                            \
    ALL_LENGTHS(__VA_ARGS__, half, f16) ALL_LENGTHS(__VA_ARGS__, float, f32)                       \
    ALL_LENGTHS(__VA_ARGS__, double, f64)

FROM_REALS(char, s, i8)
FROM_REALS(uchar, u, i8)
FROM_REALS(short, s, i16)
FROM_REALS(ushort, u, i16)
FROM_REALS(int, s, i32)
FROM_REALS(uint, u, i32)
FROM_REALS(long, s, i64)
FROM_REALS(ulong, u, i64)
