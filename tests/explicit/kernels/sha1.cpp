/* SHA-1's compression of 16 messages at once, whose words are interleaved. */
#include "../genx.h"

using Words = vec<uint, 16>;

INLINE Words rotated(Words x, int count)
{
    return x << count | x >> (32 - count);
}

kernel sha1(buffer_t digests, buffer_t messages, uint blocks)
{
    Words state[] = {0x67452301U, 0xefcdab89U, 0x98badcfeU, 0x10325476U, 0xc3d2e1f0U};
    ROLLED (uint block = 0; block < blocks; block++) {
        auto words = load<uint, 256>(messages, (global_id() * blocks + block) * 256);
        Words a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
        UNROLLED (int i = 0; i < 80; i++) {
            auto earlier = [&](int age) { return slice<16>(words, (i - age) % 16 * 16); };
            if (i >= 16)
                set_slice(words, i % 16 * 16,
                          rotated(earlier(3) ^ earlier(8) ^ earlier(14) ^ earlier(16), 1));
            Words mixed = i < 20   ? (d ^ (b & (c ^ d))) + 0x5a827999
                          : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                          : i < 60 ? ((b & c) | (d & (b | c))) + 0x8f1bbcdc
                                   : (b ^ c ^ d) + 0xca62c1d6;
            Words next = rotated(a, 5) + mixed + e + earlier(0);
            e = d, d = c, c = rotated(b, 30), b = a, a = next;
        }
        state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
    }
    UNROLLED (int i = 0; i < 5; i++)
        store(digests, (global_id() * 5 + i) * 16, state[i]);
}
