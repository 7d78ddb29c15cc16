// More live values than registers.
#include "each.h"

// define: ARGUMENTS global=40 local=20 uint16[64]:random uint:3 uint16[40]
// launch: across_a_loop $ARGUMENTS
kernel void across_a_loop(global uint16 *in, uint n, global uint16 *out)
{
    FOR_EACH (i) {
        uint16 a = in[i], b = in[i + 1], c = in[i + 2], d = in[i + 3], e = in[i + 4];
        uint16 f = in[i + 5], g = in[i + 6], h = in[i + 7], u = in[n];
        for (uint k = 0; k < n + (a.s0 & 1); k++) {
            uint16 t = a + (b ^ u);
            a = b, b = c.s123456789abcdef0, c = d;
            if (t.s3 & 4)
                d = e * f, e = g;
            else
                d = f - g, f = h >> 3;
            g += h, h = t, u += k;
        }
        out[i] = (a ^ b) + (c ^ d) * (e ^ f) + (g ^ h) + u;
    }
}

// Spill slots and private arrays share the scratch space.
// launch: beside_an_array $ARGUMENTS
kernel void beside_an_array(global uint16 *in, uint n, global uint16 *out)
{
    FOR_EACH (i) {
        ulong8 a = as_ulong8(in[i]), b = as_ulong8(in[i + 9]);
        uint table[32];
        vstore16(in[i + 1], 0, table);
        vstore16(in[i + 2], 1, table);
        for (uint k = 0; k < n; k++) {
            table[a.s1 & 31] += table[b.s2 & 31];
            a = a * b.s12345670 + table[a.s7 & 31];
            if (a.s0 & 256)
                break;
            b ^= a >> (b.s5 & 63);
        }
        out[i] = as_uint16(a + b) ^ vload16(0, table + n);
    }
}

// Almost as many uniform values as may have scalar registers, which 32 lanes cannot then afford.
// launch: many_uniforms $ARGUMENTS
kernel void many_uniforms(global uint *in, uint n, global uint *out)
{
    enum { COUNT = 150 };
    uint u[COUNT], x = get_global_id(0);
#pragma unroll
    for (int j = 0; j < COUNT; j++)
        u[j] = in[j];
    for (uint k = 0; k < n; k++) {
#pragma unroll
        for (int j = 0; j < COUNT; j++)
            u[j] += u[(j + 1) % COUNT];
        x = x * u[0] + in[x & 7];
    }
#ifdef cl_khr_fp64 // a double needs registers of its own
    out[get_global_id(0)] = x * 0.25;
#else
    out[get_global_id(0)] = x / 4;
#endif
}
