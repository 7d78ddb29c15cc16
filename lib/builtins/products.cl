/* Dot products of bytes, and the matrix products of a sub-group. */
#include "gen.h"

uint gen_dp4a(uint sum, uint x, uint y, uint how) GEN_PURE("dp4a.iiiii");

enum { FIRST_SIGNED = 1, SECOND_SIGNED = 2, SATURATES = 4 }; /* as gen.dp4a has them */

#define DOTS(R, A, B, suffix, how)                                                                 \
    OVERLOAD R dot_4x8packed_##suffix(uint x, uint y) { return gen_dp4a(0, x, y, how); }           \
    OVERLOAD R dot_acc_sat_4x8packed_##suffix(uint x, uint y, R sum)                               \
    { return gen_dp4a(sum, x, y, how | SATURATES); }                                               \
    OVERLOAD R dot(A x, B y) { return dot_4x8packed_##suffix(as_uint(x), as_uint(y)); }            \
    OVERLOAD R dot_acc_sat(A x, B y, R sum)                                                        \
    { return dot_acc_sat_4x8packed_##suffix(as_uint(x), as_uint(y), sum); }

DOTS(uint, uchar4, uchar4, uu_uint, 0)
DOTS(int, char4, char4, ss_int, FIRST_SIGNED | SECOND_SIGNED)
DOTS(int, uchar4, char4, us_int, SECOND_SIGNED)
DOTS(int, char4, uchar4, su_int, FIRST_SIGNED)

enum { U8, S8, U4, S4, F16, BF16, U2, S2, PRECISIONS }; /* as gen.dpas has them */

#define DPAS(R, n, result, rows)                                                                   \
    OVERLOAD R##n gen_dpas(uint precisions, int8 b, int##n a, R##n sum)                            \
        __asm("gen.dpas." rows result "ix8i" rows "i" rows result);
#define ALL_ROWS(R, result)                                                                        \
    DPAS(R, , result, "") DPAS(R, 2, result, "x2") DPAS(R, 4, result, "x4") DPAS(R, 8, result, "x8")
ALL_ROWS(int, "i")
ALL_ROWS(float, "f")

#define ROWS(n, name, R, A, B, precisions)                                                         \
    OVERLOAD R##n intel_sub_group_##name(A##n a, B##8 b, R##n sum)                                 \
    { return gen_dpas(precisions, as_int8(b), as_int##n(a), sum); }
#define MATRIX(name, R, A, B, a, b)                                                                \
    ROWS(, name, R, A, B, a + PRECISIONS * b) ROWS(2, name, R, A, B, a + PRECISIONS * b)           \
    ROWS(4, name, R, A, B, a + PRECISIONS * b) ROWS(8, name, R, A, B, a + PRECISIONS * b)

MATRIX(i8_i8_matrix_mad_k32, int, int, int, S8, S8)
MATRIX(i8_u8_matrix_mad_k32, int, int, uint, S8, U8)
MATRIX(u8_i8_matrix_mad_k32, int, uint, int, U8, S8)
MATRIX(u8_u8_matrix_mad_k32, int, uint, uint, U8, U8)
MATRIX(i4_i4_matrix_mad_k64, int, int, int, S4, S4)
MATRIX(i4_u4_matrix_mad_k64, int, int, uint, S4, U4)
MATRIX(u4_i4_matrix_mad_k64, int, uint, int, U4, S4)
MATRIX(u4_u4_matrix_mad_k64, int, uint, uint, U4, U4)
MATRIX(f16_f16_matrix_mad_k16, float, int, int, F16, F16)
MATRIX(bf16_bf16_matrix_mad_k16, float, int, int, BF16, BF16)
