/* LLVM's own instructions, on vectors of odd lengths and of every element type. */
// answer: pocl
#define REAL float
#include "elementwise.h"

/* A divisor is never 0 or -1. */
#define INTEGERS(S, U, L, M, N)                                                                    \
    PLAIN(L, S, S, a + b - c)                                                                      \
    PLAIN(M, S, S, a * b)                                                                          \
    PLAIN(N, U, U, (a & b) ^ (~a | c))                                                             \
    PLAIN(L, U, U, a << (b & (U)(8 * sizeof(U) - 1)))                                              \
    PLAIN(M, U, U, a >> (b & (U)(8 * sizeof(U) - 1)))                                              \
    PLAIN(N, S, S, a >> (b & (S)(8 * sizeof(S) - 1)))                                              \
    PLAIN(L, S, S, a / ((b | 2) & ~1))                                                             \
    PLAIN(L, S, S, a % ((b | 2) & ~1))                                                             \
    PLAIN(L, U, U, a / (b | 1) + a % (c | 1))                                                      \
    PLAIN(M, S, S, a / 7 + b % 10)                                                                 \
    PLAIN(N, S, S, a < b ? c : -c)                                                                 \
    PLAIN(M, U, U, a >= b ? a : c)                                                                 \
    PLAIN(M, char, S, CAST(char, a))                                                               \
    PLAIN(N, short, S, CAST(short, a))                                                             \
    PLAIN(L, uint, U, CAST(uint, a))                                                               \
    PLAIN(M, long, S, CAST(long, a))                                                               \
    PLAIN(L, ulong, U, CAST(ulong, a))                                                             \
    REAL_ROW(integer, M, S, CAST(float, a), a)                                                     \
    REAL_ROW(integer, N, U, CAST(float, a), a)

// define: OUT uint[9216] float[512]
// launch: bytes $THREADS $OUT char[256]:edges char[256]:edges char[256]:edges
kernel bytes(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    INTEGERS(char, uchar, 5, 37, 63);
}

// launch: words $THREADS $OUT short[256]:edges short[256]:edges short[256]:edges
kernel words(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    INTEGERS(short, ushort, 7, 24, 49);
}

// launch: dwords $THREADS $OUT int[256]:edges int[256]:edges int[256]:edges
kernel dwords(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    INTEGERS(int, uint, 11, 1, 45);
}

// launch: qwords $THREADS $OUT long[256]:edges long[256]:edges long[256]:edges
kernel qwords(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    INTEGERS(long, ulong, 3, 13, 21);
}

// launch: floats $THREADS ulp=3 uint[2560] float[1280] float[256]:random(-99,99) \
//     float[256]:random(1,2) float[256]:1,nan,-inf,0,-0.0,inf,-2.5
kernel floats(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    REAL_ROW(real, 19, float, a + c, a + c);
    REAL_ROW(real, 3, float, -a *c, -a *c);
    REAL_ROW(real, 33, float, a / b, a / b);
    REAL_ROW(real, 47, float, a < c ? b : c, a < c ? b : c);
    REAL_ROW(real, 9, float, CAST(half, a), rounded_to_half(a));
    INTEGER_ROW(real, 23, int, float, !(a >= c), -!(a >= c));
    INTEGER_ROW(real, 41, char, float, CAST(char, a), a);
    INTEGER_ROW(real, 6, ushort, float, CAST(ushort, b * 9999), b * 9999);
    INTEGER_ROW(real, 17, int, float, CAST(int, a * 0x1p20f), a * 0x1p20f);
    INTEGER_ROW(real, 10, long, float, CAST(long, a * 0x1p50f), a * 0x1p50f);
}

// launch: halves $THREADS uint[1024] float[1024] half[256]:random(-99,99) half[256]:random(1,2) \
//     half[256]:1,nan,-inf,0,-0.0,inf,-2.5
kernel halves(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    REAL_ROW(half, 35, half, a - c, rounded_to_half(a - c));
    REAL_ROW(half, 12, half, a * b, rounded_to_half(a * b));
    REAL_ROW(half, 61, half, a > c ? -b : c, a > c ? -b : c);
    REAL_ROW(half, 1, half, a + b, rounded_to_half(a + b));
    INTEGER_ROW(half, 27, short, half, CAST(short, a), a);
    INTEGER_ROW(half, 18, short, half, c != c, -(c != c));
}
