// devices: skl
// answer: pocl
#define REAL double
#include "elementwise.h"

PURE(absf);
PURE(fmax);
PURE(sat);
PURE(ieee_div);
PURE(ieee_sqrt);
PURE(fptosi_sat);

// launch: doubles $THREADS uint[1536] double[2304] double[256]:random(-99,99) \
//     double[256]:random(1,2) double[256]:1,nan,-inf,0,inf,-2.5,1e30
kernel doubles(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    REAL_ROW(real, 19, double, a + c, a + c);
    REAL_ROW(real, 3, double, -a *b, -a *b);
    REAL_ROW(real, 23, double, a < c ? b : c, a < c ? b : c);
    REAL_ROW(real, 9, double, CAST(float, a), (float)a);
    REAL_ROW(real, 7, double, genx_absf<Result>(c), fabs(c));
    REAL_ROW(real, 16, double, genx_fmax<Result>(a, c), fmax(a, c));
    REAL_ROW(real, 8, double, genx_sat<Result>(c), fmin(fmax(c, 0), 1));
    REAL_ROW(real, 12, double, genx_ieee_div<Result>(a, b), a / b);
    REAL_ROW(real, 5, double, genx_ieee_sqrt<Result>(b), sqrt(b));
    INTEGER_ROW(real, 17, int, double, CAST(int, a * 0x1p20), a * 0x1p20);
    INTEGER_ROW(real, 10, long, double, CAST(long, a * 0x1p50), a * 0x1p50);
    INTEGER_ROW(real, 8, int, double, genx_fptosi_sat<Result>(c), SATURATED(int, c));
}
