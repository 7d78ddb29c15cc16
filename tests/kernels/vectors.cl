// Integer and float vectors of every length.
#include "each.h"

#define OPERATIONS(T, n)                                                                           \
    {                                                                                              \
        T##n a = vload##n(i, (global T *)as), b = vload##n(i, (global T *)bs);                     \
        T##n small = a >> (T)4, d = b >> (T)1 | (T##n)2;                                           \
        d = d == (T##n)-1 ? (T##n)3 : d;                                                           \
        T##n results[] = {small + (b >> (T)4), (small & (T)7) * (b >> (T)4), a << b, a >> b,       \
                          a / d, a % (T)7, a < b ? a : ~b, add_sat(a, b), mul_hi(a, b),            \
                          rotate(a, b), clz(a) + popcount(b), max(a, b), (T##n)(a.s1),             \
                          convert_##T##n##_sat(convert_long##n(a) >> 3)};                          \
        for (uint k = 0; k < 14; k++)                                                              \
            vstore##n(results[k], i, (global T *)(out + 512 * row++));                             \
    }

// launch: narrow global=8 ulong[128]:edges ulong[128]:edges uchar[28672]
kernel void narrow(global ulong *as, global ulong *bs, global uchar *out)
{
    FOR_EACH (i) {
        uint row = 0;
        OPERATIONS(char, 16)
        OPERATIONS(uchar, 3)
        OPERATIONS(short, 2)
        OPERATIONS(ushort, 8)
    }
}

// launch: wide global=8 ulong[128]:edges ulong[128]:edges uint[7168]
kernel void wide(global ulong *as, global ulong *bs, global uchar *out)
{
    FOR_EACH (i) {
        uint row = 0;
        OPERATIONS(int, 3)
        OPERATIONS(uint, 16)
        OPERATIONS(long, 2)
        OPERATIONS(ulong, 4)
    }
}

// launch: lanes global=8 uint4[8]:random float8[8]:random(-99,99) uint4[128]
kernel void lanes(global uint4 *as, global float8 *fs, global uint4 *out)
{
    FOR_EACH (i) {
        uint4 a = as[i], changed = a;
        float8 f = fs[i];
        uchar16 bytes = as_uchar16(a);
        uint row = 0;
        PUT(a.wzyx + a.xxzz);
        PUT(as_uint4(bytes.sfedcba9876543210));
        PUT(as_uint4(as_short8(a).s13570246));
        PUT(as_uint4(as_ulong2(a).yx >> 12));
        PUT(shuffle(a, a >> 3));
        PUT(as_uint4(shuffle2(bytes, ~bytes, bytes)));
        changed[a.x & 3] = bytes[a.y & 15];
        PUT(changed);
        bytes[a.z & 15] = as_short8(a)[a.w & 7];
        PUT(as_uint4(bytes));
        PUT((uint4)(any(as_char16(a) & (char)a.x), all(as_int4(a).xyz), a.lo));
        PUT(as_uint4(f.lo * f.hi));
        PUT(as_uint4(f.even < f.odd));
        PUT(as_uint4(select(f.lo, -f.hi, a)));
        PUT(as_uint4(convert_int4_rte(f.s7531)));
        PUT(a.x & 1 ? a : a.yzwx);
    }
}
