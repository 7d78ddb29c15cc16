/* The integer intrinsics. The first letter of a name is the result's sign, and the second the
 * operands'; but in mad, and in mul unless it saturates, the first is also the first factor's. */
// answer: pocl
#define REAL float
#include "elementwise.h"

#define DECLARE(name) PURE(ss##name); PURE(su##name); PURE(us##name); PURE(uu##name)
DECLARE(trunc_sat);
DECLARE(add_sat);
DECLARE(add3_sat);
DECLARE(avg);
DECLARE(avg_sat);
DECLARE(mul);
DECLARE(mul_sat);
DECLARE(mad);
DECLARE(mad_sat);
DECLARE(shl);
DECLARE(shl_sat);
DECLARE(dp4a);
DECLARE(dp4a_sat);
PURE(absi);
PURE(smin);
PURE(smax);
PURE(umin);
PURE(umax);
PURE(cbit);
PURE(rol);
PURE(ror);
PURE(add3);
PURE(bfn);
PURE(lzd);
PURE(fbl);
PURE(sfbh);
PURE(ufbh);
PURE(bfrev);
PURE(sbfe);
PURE(ubfe);
PURE(bfi);
PURE(smulh);
PURE(umulh);

#define WRAPPED(R, x) (x)
#define SIGNS(R, T, name, operands, finish, definition)                                            \
    ROW(16, R, T, genx_ss##name<Result> operands, finish(R, definition))                           \
    ROW(16, R, u##T, genx_su##name<Result> operands, finish(R, definition))                        \
    ROW(16, u##R, T, genx_us##name<Result> operands, finish(u##R, definition))                     \
    ROW(16, u##R, u##T, genx_uu##name<Result> operands, finish(u##R, definition))

#define PRODUCTS(R, T, name, operands, addend)                                                     \
    ROW(16, R, T, genx_ss##name<Result> operands, a * b + addend)                                  \
    ROW(16, R, T, genx_su##name<Result> operands, a * (u##T)b + addend)                            \
    ROW(16, R, T, genx_us##name<Result> operands, (u##T)a * b + addend)                            \
    ROW(16, R, T, genx_uu##name<Result> operands, 1UL * (u##T)a * (u##T)b + addend)

#define ANY_WIDTH(T)                                                                               \
    ROW(16, T, T, genx_absi<Result>(a), abs(a))                                                    \
    ROW(13, T, T, genx_smin<Result>(a, b), min(a, b))                                              \
    ROW(16, T, T, genx_smax<Result>(a, b), max(a, b))                                              \
    ROW(16, u##T, u##T, genx_umin<Result>(a, b), min(a, b))                                        \
    ROW(21, u##T, u##T, genx_umax<Result>(a, b), max(a, b))                                        \
    SIGNS(char, T, trunc_sat, (a), SATURATED, a)                                                   \
    SIGNS(int, T, trunc_sat, (a), SATURATED, a)

/* Hardware saturates a shift only if it fits in 33 bits. */
#define NARROW(R, T, SHIFTS)                                                                       \
    SIGNS(R, T, add_sat, (a, b), SATURATED, a + b)                                                 \
    SIGNS(R, T, avg, (a, b), WRAPPED, (a + b + 1) >> 1)                                            \
    SIGNS(R, T, avg_sat, (a, b), SATURATED, (a + b + 1) >> 1)                                      \
    PRODUCTS(R, T, mul, (a, b), 0)                                                                 \
    SIGNS(R, T, mul_sat, (a, b), SATURATED, a * b)                                                 \
    PRODUCTS(R, T, mad, (a, b, convert<R>(c)), c)                                                  \
    SIGNS(R, T, shl, (a, b), WRAPPED, a * (1L << (b & 31)))                                        \
    SIGNS(R, T, shl_sat, (a, b & SHIFTS), SATURATED, a * (1L << (b & SHIFTS)))                     \
    ROW(16, uint, u##T, genx_cbit<Result>(a), popcount(a))

#define OF_THREE(T)                                                                                \
    ROW(16, u##T, u##T, genx_rol<Result>(a, b), rotate((u##T)a, (u##T)b))                          \
    ROW(16, u##T, u##T, genx_ror<Result>(a, b), rotate((u##T)a, (u##T)-b))                         \
    ROW(16, T, T, genx_add3<Result>(a, b, c), a + b + c)                                           \
    SIGNS(T, T, add3_sat, (a, b, c), SATURATED, a + b + c)                                         \
    ROW(16, T, T, genx_bfn<Result>(a, b, c, char(0xd8)), (a & b) | (~a & c))                       \
    ROW(16, T, T, genx_bfn<Result>(a, b, c, char(0x1e)), (a | b) ^ c)

// define: OUT uint[32768] null
// launch: bytes $THREADS $OUT char[256]:edges char[256]:edges char[256]:edges
kernel bytes(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ANY_WIDTH(char);
    NARROW(short, char, 15);
    SIGNS(char, char, add_sat, (a, b), SATURATED, a + b);
}

// launch: words $THREADS $OUT short[256]:edges short[256]:edges short[256]:edges
kernel words(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ANY_WIDTH(short);
    NARROW(short, short, 15);
    PRODUCTS(int, short, mul, (a, b), 0);
}

// launch: dwords $THREADS $OUT int[256]:edges int[256]:edges int[256]:edges
kernel dwords(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ANY_WIDTH(int);
    NARROW(int, int, 1);
    PRODUCTS(long, int, mul, (a, b), 0);
}

// launch: qwords $THREADS $OUT long[256]:edges long[256]:edges long[256]:edges
kernel qwords(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ANY_WIDTH(long);
    ROW(16, long, long, genx_ssadd_sat<Result>(a, b), add_sat(a, b));
    ROW(16, ulong, ulong, genx_uuadd_sat<Result>(a, b), add_sat(a, b));
    ROW(16, ulong, ulong, genx_uushl<Result>(a, b), a << b);
    ROW(16, uint, ulong, genx_uushl<Result>(a, b), a << b);
    ROW(16, ulong, ulong, genx_lzd<Result>(a), clz(a));
}

// launch: three_words $THREADS $OUT short[256]:edges short[256]:edges short[256]:edges
kernel three_words(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    OF_THREE(short);
}

// launch: three_dwords $THREADS $OUT int[256]:edges int[256]:edges int[256]:edges
kernel three_dwords(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    OF_THREE(int);
}

#ifdef __OPENCL_VERSION__
uint reversed(uint x)
{
    uint result = 0;
    for (int i = 0; i < 32; i++)
        result = result << 1 | (x >> i & 1);
    return result;
}

/* A field that would pass bit 31 ends there. */
long field(ulong width, ulong offset, long x, bool is_signed)
{
    width &= 31, offset &= 31;
    long bits = x >> offset & ((1L << width) - 1);
    return is_signed && width && bits >> (width - 1) ? bits - (1L << width) : bits;
}

long dot4(ulong x, ulong y, bool is_signed)
{
    long total = 0;
    for (int i = 0; i < 32; i += 8)
        total += is_signed ? (char)(x >> i) * (char)(y >> i) : (uchar)(x >> i) * (uchar)(y >> i);
    return total;
}
#endif

// launch: bits $THREADS $OUT int[256]:edges int[256]:edges int[256]:edges
kernel bits(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ROW(32, uint, uint, genx_lzd<Result>(a), clz((uint)a));
    ROW(32, int, uint, genx_fbl<Result>(a), a ? popcount((a & -a) - 1) : -1);
    ROW(32, int, uint, genx_ufbh<Result>(a), a ? clz((uint)a) : -1);
    ROW(32, int, int, genx_sfbh<Result>(a), a && ~a ? clz((int)(a < 0 ? ~a : a)) : -1);
    ROW(32, uint, uint, genx_bfrev<Result>(a), reversed(a));
    ROW(32, uint, uint, genx_ubfe<Result>(a, b, c), field(a, b, c, false));
    ROW(32, int, int, genx_sbfe<Result>(a, b, c), field(a, b, c, true));
    ROW(32, uint, uint, genx_bfi<Result>(a, b, c, ~a),
        bitselect(~a, c << (b & 31), ((1UL << (a & 31)) - 1) << (b & 31)));
    ROW(32, int, int, genx_smulh<Result>(a, b), a *b >> 32);
    ROW(32, uint, uint, genx_umulh<Result>(a, b), a * b >> 32);
}

// launch: dots $THREADS $OUT int[256]:edges int[256]:edges int[256]:edges
kernel dots(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ROW(16, int, int, genx_ssdp4a<Result>(a, b, c), a + dot4(b, c, true));
    ROW(16, uint, uint, genx_uudp4a<Result>(a, b, c), a + dot4(b, c, false));
    ROW(16, int, uint, genx_sudp4a<Result>(a, b, c), a + dot4(b, c, false));
    ROW(16, uint, int, genx_usdp4a<Result>(a, b, c), a + dot4(b, c, true));
    ROW(16, int, int, genx_ssdp4a_sat<Result>(a, b, c), SATURATED(int, a + dot4(b, c, true)));
    ROW(16, uint, uint, genx_uudp4a_sat<Result>(a, b, c), SATURATED(uint, a + dot4(b, c, false)));
    ROW(16, int, uint, genx_sudp4a_sat<Result>(a, b, c), SATURATED(int, a + dot4(b, c, false)));
    ROW(16, uint, int, genx_usdp4a_sat<Result>(a, b, c), SATURATED(uint, a + dot4(b, c, true)));
}

// launch: mixed $THREADS $OUT short[256]:edges short[256]:edges short[256]:edges
kernel mixed(buffer_t integers, buffer_t reals, buffer_t in_a, buffer_t in_b, buffer_t in_c)
{
    BEGIN;
    ROW(16, short, short, genx_ssmad_sat<Result>(a, b, c), SATURATED(short, a *b + c));
    ROW(16, short, short, genx_sumad_sat<Result>(a, b, c),
        SATURATED(short, a *(ushort)b + (ushort)c));
    ROW(16, ushort, short, genx_usmad_sat<Result>(a, b, c), SATURATED(ushort, (ushort)a * b + c));
    ROW(16, ushort, ushort, genx_uumad_sat<Result>(a, b, c), SATURATED(ushort, a * b + c));
    ROW(16, long, short, genx_ssshl<Result>(a, b), (ulong)a << (b & 63));
}
