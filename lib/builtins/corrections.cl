/* Builtins that libclc gets wrong. */
#include "gen.h"

/* libclc's saturates when one factor is zero and the other negative. */
OVERLOAD long mad_sat(long x, long y, long z)
{
    ulong low = (ulong)x * (ulong)y + (ulong)z;
    long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (long)low >> 63 ? (long)low : high >> 63 ^ LONG_MAX;
}
LENGTHS(TERNARY, long, mad_sat)
