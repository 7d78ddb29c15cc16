// Control flow. Every kernel runs on groups that leave some of a thread's lanes idle.
// define: ARGUMENTS global=74 local=37 uint[74]:random uint:5 uint[74]
#include "each.h"

// launch: branches $ARGUMENTS
kernel void branches(global uint *in, uint n, global uint *out)
{
    FOR_EACH (i) {
        uint x = in[i];
        if (x & 1) {
            if (n > 3)
                out[i] = x / 3;
            else if (x & 2)
                continue;
            x = out[i] + in[x % 74];
        } else if (x & 4 && in[x % 7] > 1 << 31 || x % 3 == 0) {
            x = in[n] * x;
        }
        if (x == 12345) // no lane takes this
            x = in[x - 12345 + n] / (x - 12344);
        switch (x >> 29) {
        case 0: x += in[1]; // falls through
        case 1: x *= 5; break;
        case 3:
        case 4: out[i] = 4; continue;
        case 6: x = in[x & 63]; break;
        default: x = ~x;
        }
        switch ((ulong)n << 32 | x & 1) {
        case 5ul << 32: x ^= in[2]; break;
        case 5: x = 0; break;
        case 1: x = in[3];
        }
        out[i] = x;
    }
}

// launch: loops $ARGUMENTS
kernel void loops(global uint *in, uint n, global uint *out)
{
    uint x = in[get_global_id(0)], sum = 0;
    out += get_global_id(0);
    for (uint i = 0; i < n; i++) {
        for (uint j = x & 7; j < 9; j++) {
            if (in[i + j] % 5 == 0)
                continue;
            if ((x ^ in[j]) % 11 == 0)
                break;
            if ((x + sum) % 61 == 0) {
                *out = i << 8 | j;
                return;
            }
            while (x % 3 == 0 && x)
                x /= 3;
            sum += in[j] ^ x;
        }
        x = x * 9 + i;
    }
    *out = sum;
}

// The counter and what is loaded with it are the same in all lanes only until some leave.
// launch: uniform_leaves_loop $ARGUMENTS
kernel void uniform_leaves_loop(global uint *in, uint n, global uint *out)
{
    uint x = in[get_global_id(0)], i = 0, seen;
    bool is_odd;
    do {
        seen = in[i] * n;
        is_odd = seen & 64;
    } while (++i < 60 && (x >> i % 29 & 3));
    uint chosen = n; // uniform on both sides of a divergent branch
    if (x & 256)
        chosen = in[n];
    out[get_global_id(0)] = (is_odd ? seen : in[i]) + i * chosen;
}

// launch: swaps $ARGUMENTS
kernel void swaps(global uint *in, uint n, global uint *out)
{
    FOR_EACH (i) {
        uint a = in[i], b = i, c = n, u = n, v = in[0], last = 0;
        bool p = a & 1, q = a & 2;
        for (uint k = 0; k < in[i] % 8; k++) {
            uint t = a;
            a = b, b = c, c = t;
            t = u, u = v, v = t;
            t = p, p = q, q = t;
            last = k;
        }
        out[i] = a + 3 * b + 5 * c + 7 * u + 11 * v + 13 * last + 17 * p + 19 * q;
    }
}

// launch: irreducible $ARGUMENTS
kernel void irreducible(global uint *in, uint n, global uint *out)
{
    FOR_EACH (i) {
        uint x = in[i], steps = 0;
        if (x & 1)
            goto second;
        if (x & 2)
            goto third;
    first:
        x = x * 3 + in[steps];
        if (++steps > 2 * n)
            goto done;
        if (x & 16)
            goto third;
    second:
        x ^= x >> 7;
        if (++steps < 3 * n && x & 32)
            goto first;
    third:
        x += n;
        if (++steps < 3 * n && x & 12)
            goto second;
    done:
        out[i] = x + steps;
    }
}

// More conditions are live than there are flag registers.
// launch: conditions $ARGUMENTS
kernel void conditions(global uint *in, uint n, global uint *out)
{
    FOR_EACH (i) {
        uint x = in[i], y = i;
        bool a = x & 1, b = x > in[1], c = x % 3, d = n > in[2], e = x & 64, f = n & 1;
        for (uint k = 0; k < n; k++) {
            y = a ? y + in[k] : y * 3;
            y = b ? y ^ x : y + 1;
            y = c != d ? y >> 1 : y - k;
            y = e && f ? y * 5 : y ^ k;
            a ^= y > x, d = !d, e |= b && y & 8;
        }
        out[i] = y + a + 2 * d + 4 * e;
    }
}
