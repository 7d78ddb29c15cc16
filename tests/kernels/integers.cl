// Every integer operation, at every width, signed and unsigned.
#include "each.h"

#define DIVIDE_BY(T, n) PUT(a / (T)(n)); PUT(a % (T)(n));

// Wrapping arithmetic goes through the unsigned type U, where it is defined.
#define OPERATIONS(T, U, MIN)                                                                      \
    {                                                                                              \
        T a = as[i], b = bs[i], c = cs[i], d = b == 0 || (a == MIN && b == (T)-1) ? 1 : b;         \
        PUT((T)((U)a + (U)b)); PUT((T)((U)a - (U)b)); PUT((T)((ulong)a * (ulong)b));               \
        PUT((T)-(U)a); PUT((T)~a); PUT(a & ~b); PUT(a | b); PUT(a ^ b);                            \
        PUT((T)((U)a << b)); PUT(a >> b); PUT((T)((U)a << 7)); PUT(a >> 33); PUT(a >> 16);         \
        PUT((a < b) | (a <= c) << 1 | (a == b) << 2 | (b > c) << 3 | (b >= 5) << 4 | !a << 5);     \
        PUT((a > b) - (a < b)); PUT(a / d); PUT(a % d);                                            \
        DIVIDE_BY(T, 3) DIVIDE_BY(T, 7) DIVIDE_BY(T, 8) DIVIDE_BY(T, -5) DIVIDE_BY(T, MIN + 1)     \
        PUT(abs(a)); PUT(abs_diff(a, b)); PUT(add_sat(a, b)); PUT(sub_sat(a, b));                  \
        PUT(hadd(a, b)); PUT(rhadd(a, b)); PUT(min(a, b)); PUT(max(a, b));                         \
        PUT(clamp(a, min(b, c), max(b, c))); PUT(clz(a)); PUT(popcount(a));                        \
        PUT(rotate(a, b)); PUT(rotate(a, (T)5)); PUT(mul_hi(a, b)); PUT(mad_sat(a, b, c));         \
        PUT(bitselect(a, b, c)); PUT(select(a, b, c));                                             \
    }

#define KERNEL(T, MIN)                                                                             \
    kernel void T##s(global T *as, global T *bs, global T *cs, global T *out)                      \
    {                                                                                              \
        FOR_EACH(i) {                                                                                  \
            uint row = 0;                                                                          \
            OPERATIONS(T, u##T, MIN)                                                               \
            OPERATIONS(u##T, u##T, 0)                                                              \
        }                                                                                          \
    }

// launch: chars global=64 char[64]:edges char[64]:edges char[64]:edges char[6400]
KERNEL(char, CHAR_MIN)
// launch: shorts global=64 short[64]:edges short[64]:edges short[64]:edges short[6400]
KERNEL(short, SHRT_MIN)
// launch: ints global=64 int[64]:edges int[64]:edges int[64]:edges int[6400]
KERNEL(int, INT_MIN)
// launch: longs global=64 long[64]:edges long[64]:edges long[64]:edges long[6400]
KERNEL(long, LONG_MIN)

// Shapes that match turns into sub-word operands, modifiers and multiply-adds.
// launch: idioms global=64 uint[64]:edges uint[64]:edges long[2048]
kernel void idioms(global uint *as, global uint *bs, global long *out)
{
    FOR_EACH (i) {
        uint a = as[i], b = bs[i], row = 0;
        PUT((a & 0xFFFF) * (b >> 16) + a);
        PUT((uint)((short)a * (char)(b >> 8)) + b);
        PUT((a >> 8 & 0xFF) * b + (b << 15));
        PUT(a * 65535 + b);
        PUT(a * -32768 + b);
        PUT((int)(a << 8) >> 24);
        PUT((ushort)(char)a >> 8);
        PUT(~a & ~(b >> 24));
        PUT(~a + b);
        PUT((long)(int)(0 - a) * 2);
        PUT((long)(int)a * (int)b);
        PUT((ulong)a * b);
        PUT((ulong)a * b >> 32 != 0);
        PUT((int)(a + b + 1) / 2);
        PUT((int)(a + b + 1) >> 1);
        PUT(a + b < a ? UINT_MAX : a + b);
        PUT(a > b ? a - b : 0);
        PUT(a << 24 | a << 8 & 0xFF0000 | a >> 8 & 0xFF00 | a >> 24);
        PUT(a << 5 | b >> 27);
        PUT(upsample((int)a, b));
        PUT(upsample((char)a, (uchar)b));
        PUT(mad24((int)a >> 20, (int)b >> 16, 77));
        PUT(mul24(a >> 8, b >> 24));
        PUT(a / 641 + a / 0x7FFFFFFF + (int)b / 1000 + (int)b % 0x40000001);
    }
}
