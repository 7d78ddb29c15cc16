/* The intrinsics for floats and halves. Denormals are left out: IGC flushes them. */
// answer: pocl
#define REAL float
#include "elementwise.h"

PURE(absf);
PURE(sat);
PURE(fmin);
PURE(fmax);
PURE(frc);
PURE(rndd);
PURE(rnde);
PURE(rndu);
PURE(rndz);
PURE(fptosi_sat);
PURE(fptoui_sat);
PURE(ieee_div);
PURE(ieee_sqrt);
PURE(inv);
PURE(sqrt);
PURE(rsqrt);
PURE(exp);
PURE(log);
PURE(pow);
PURE(sin);
PURE(cos);
PURE(lrp);

#define ANY_WIDTH(kind, T)                                                                         \
    REAL_ROW(kind, 64, T, genx_absf<Result>(a), fabs(a))                                           \
    REAL_ROW(kind, 64, T, genx_sat<Result>(a), a > 0 ? fmin(a, 1) : 0)                             \
    REAL_ROW(kind, 64, T, genx_fmin<Result>(a, b), fmin(a, b))                                     \
    REAL_ROW(kind, 64, T, genx_fmax<Result>(a, b), fmax(a, b))                                     \
    INTEGER_ROW(kind, 64, char, T, genx_fptosi_sat<Result>(a), SATURATED(char, a))                 \
    INTEGER_ROW(kind, 64, ushort, T, genx_fptoui_sat<Result>(a), SATURATED(ushort, a))             \
    INTEGER_ROW(kind, 64, int, T, genx_fptosi_sat<Result>(a), a == a ? SATURATED(int, a) : 0)      \
    INTEGER_ROW(kind, 64, uint, T, genx_fptoui_sat<Result>(a), SATURATED(uint, a))

// launch: exact $THREADS uint[2560] float[2816] \
//     float[256]:0,1,-1,nan,inf,-inf,0.5,-0.5,1.5,2.5,-2.5,127.5,-128.5,300,7e4,3e9,-3e9,2e19,9 \
//     float[256]:2,nan,-inf,inf,0.25,-7,1 float[256]:random(0,99)
kernel exact(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ANY_WIDTH(real, float);
    REAL_ROW(real, 64, float, genx_rndd<Result>(a), floor(a));
    REAL_ROW(real, 64, float, genx_rnde<Result>(a), rint(a));
    REAL_ROW(real, 64, float, genx_rndu<Result>(a), ceil(a));
    REAL_ROW(real, 64, float, genx_rndz<Result>(a), trunc(a));
    REAL_ROW(real, 27, float, genx_frc<Result>(c - 50), c - 50 - floor(c - 50));
    REAL_ROW(real, 24, float, genx_ieee_div<Result>(c, a), (double)c / a);
    REAL_ROW(real, 24, float, genx_ieee_sqrt<Result>(c), sqrt((double)c));
    INTEGER_ROW(real, 19, long, float, genx_fptosi_sat<Result>(a), a == a ? SATURATED(long, a) : 0);
}

// launch: exact_halves $THREADS uint[2048] float[1024] \
//     half[256]:0,1,-1,nan,inf,-inf,0.5,-0.5,1.5,127.5,-128.5,300,-6e4 \
//     half[256]:2,nan,-inf,inf,0.25,-7,1 half[256]
kernel exact_halves(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ANY_WIDTH(half, half);
}

#define APPROXIMATE(kind, T)                                                                       \
    REAL_ROW(kind, 20, T, genx_inv<Result>(a), 1 / a)                                              \
    REAL_ROW(kind, 32, T, genx_sqrt<Result>(a), sqrt(a))                                           \
    REAL_ROW(kind, 7, T, genx_rsqrt<Result>(a), rsqrt(a))                                          \
    REAL_ROW(kind, 16, T, genx_exp<Result>(b), exp2(b))                                            \
    REAL_ROW(kind, 16, T, genx_log<Result>(a), log2(a))                                            \
    REAL_ROW(kind, 16, T, genx_pow<Result>(a, b), powr(a, b))                                      \
    REAL_ROW(kind, 16, T, genx_sin<Result>(b), sin(b))                                             \
    REAL_ROW(kind, 16, T, genx_cos<Result>(b), cos(b))

// launch: approximate $THREADS rel=1e-5 abs=1e-5 null float[2304] float[256]:random(0.1,9) \
//     float[256]:random(-3,3) float[256]:random(0,1)
kernel approximate(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    APPROXIMATE(real, float);
    REAL_ROW(real, 16, float, genx_lrp<Result>(c, a, b), c *a + (1 - c) * b);
}

// launch: rough $THREADS rel=1e-2 abs=2e-3 null float[2048] half[256]:random(0.2,9) \
//     half[256]:random(-3,3) half[256]
kernel rough(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    APPROXIMATE(half, half);
}
