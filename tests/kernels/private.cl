// Private arrays of every element size. They are apart because much scratch space is slow to set
// up.
#include "each.h"

// launch: private_arrays global=20 uint[64]:random long[120]
kernel void private_arrays(global uint *in, global long *out)
{
    FOR_EACH (i) {
        uchar bytes[13] = {0};
        short shorts[5] = {1, -2, 3, -4, 5};
        long longs[6];
        uint large[120], small[4], row = 0;
        for (int k = 0; k < 4; k++)
            small[k] = in[i + k];
        for (int k = 0; k < 6; k++)
            longs[k] = (long)in[k] * -(k + i + 1L);
        for (uint k = 0; k < 120; k += 5)
            large[k] = k * i;
        for (uint k = 0; k < in[i] % 9; k++) {
            bytes[in[i + k] % 13] += k + 100;
            shorts[in[k] % 5] *= 7;
            large[in[i + k] % 24 * 5]++;
        }
      private
        uint *either = i & 1 ? small + 2 : large + 50;
        *either += 9;
        PUT(as_long(vload8(0, bytes + i % 5)));
        PUT(shorts[i % 5]);
        PUT(longs[in[i] % 6]);
        PUT(large[in[i] % 24 * 5] + large[50]);
        PUT(small[0] + small[2]);
    }
}
