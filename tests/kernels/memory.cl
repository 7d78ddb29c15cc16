// Address spaces, alignment and arguments.
#include "each.h"

typedef struct __attribute__((packed)) {
    char c;
    long l;
    short s;
    int i;
} Packed;

typedef struct {
    char c;
    long l;
    short s[3];
    float f;
} Padded;

// launch: unaligned global=20 uchar[400]:random uchar[300] uchar[400] long[60]
kernel void unaligned(global uchar *in, global Packed *packed, global uchar *bytes,
                      global long *out)
{
    FOR_EACH (i) {
        uint row = 0;
        Packed own[3] = {((global Packed *)in)[i], ((global Packed *)(in + 1))[i]};
        own[i % 3].l += i;
        own[i % 2].i ^= own[i % 3].s;
        packed[i] = own[(i + 1) % 3];
        PUT(own[i % 2].l + own[i % 2].i);
        PUT(as_long(vload8(0, in + i)));
        PUT(as_int(vload2(i, (global short *)(in + 2))));
        vstore16(vload16(0, in + 3 * i), 0, bytes + 19 * i + 1);
    }
}

// launch: by_value global=9 char:-3 uchar{32}:random @24=float:1.5 short3:1,-2,3 long:-5000000000 \
//     uchar{15}:random uchar16:ramp float:0.25 ulong4:1,2,3,4 ushort:65535 long[72]
kernel void by_value(char c, Padded padded, short3 s, long l, Packed packed, uchar16 bytes, float f,
                     ulong4 longs, ushort last, global long *out)
{
    FOR_EACH (i) {
        uint row = 0;
        Padded copy = padded;
        copy.s[i % 3] += i;
        PUT(c + l + last);
        PUT(copy.c + copy.s[0] + 2 * copy.s[1] + 3 * copy.s[2]);
        PUT(padded.l ^ padded.s[i % 3]);
        PUT(padded.f * f * 64);
        PUT(s.x + 10 * s.y + 100 * s.z);
        PUT(packed.l ^ packed.i ^ packed.s ^ packed.c);
        PUT(bytes[i + 7] + longs[i % 4]);
    }
}

constant short primes[] = {2, 3, 5, 7, 11, -13};
constant char text[] = "constant";
constant struct Entry {
    char key;
    constant short *numbers;
    constant char *name;
    float3 point;
} entries[] = {{1, primes + 2, "one", {1, 2, 3}}, {2, primes, text + 3}, {3, 0, text, {7, 8, 9}}};
constant struct Entry *constant order[] = {&entries[2], entries, &entries[1]};

// launch: tables global=12 int[12]:random int[60]
kernel void tables(constant int *in, global int *out)
{
    FOR_EACH (i) {
        constant struct Entry *entry = order[i % 3];
        uint row = 0;
        PUT(entry->numbers ? entry->numbers[i % 4] : -1);
        PUT(entry->name[i / 4] + entry->key);
        PUT(entry->point.z);
        PUT(*(i & 1 ? (constant short *)(in + i) : primes + i / 2));
    }
}

// launch: pointers global=16 a=int[256]:random b=int[256]:random null int[96]
// launch: pointers global=16 a+512 b+128 a+256 int[96]
kernel void pointers(global int *a, global int *b, global int *optional, global int *out)
{
    FOR_EACH (i) {
        global int *middle = a + 40, *either = a[i] & 1 ? a : b, *saved[] = {a, b, middle};
        uint row = 0;
        int sum = 0;
        PUT(optional ? optional[i] : -1);
        PUT(middle[(short)-i] ^ middle[-(char)i - 1]);
        PUT(either[i]);
        PUT(saved[i % 3][i]);
        for (global int *p = middle; p > a + i; p -= 3)
            sum ^= *p;
        PUT(sum);
        PUT(*(global int *)((ulong)b + 4 * i) ^ (middle - (a + i)));
        b[100 + i] = i;
    }
}

// Two arguments may be one buffer, so the store must stay between the loads.
// launch: aliases global=16 same=int[16]:ramp same int[16]
kernel void aliases(global int *a, global int *b, global int *out)
{
    FOR_EACH (i) {
        int before = a[i];
        b[i] = before * 3 + 1;
        out[i] = a[i] - before;
    }
}
