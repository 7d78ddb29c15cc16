// launch: sha1 global=4 local=4 uint[320] uint[4096]:random uint:4
kernel void sha1(global uint *digests, global uint *messages, uint blocks)
{
    const uint constants[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    for (uint lane = 0; lane < 16; lane++) {
        uint state[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}, w[80], s[5];
        for (uint block = 0; block < blocks; block++) {
            for (int i = 0; i < 5; i++)
                s[i] = state[i];
            for (int i = 0; i < 80; i++) {
                w[i] = i < 16 ? messages[(get_global_id(0) * blocks + block) * 256 + i * 16 + lane]
                              : rotate(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1U);
                uint mixed = i < 20        ? bitselect(s[3], s[2], s[1])
                             : i / 20 == 2 ? bitselect(s[1], s[2], s[1] ^ s[3])
                                           : s[1] ^ s[2] ^ s[3];
                uint next = rotate(s[0], 5U) + mixed + s[4] + constants[i / 20] + w[i];
                s[4] = s[3], s[3] = s[2], s[2] = rotate(s[1], 30U), s[1] = s[0], s[0] = next;
            }
            for (int i = 0; i < 5; i++)
                state[i] += s[i];
        }
        for (int i = 0; i < 5; i++)
            digests[(get_global_id(0) * 5 + i) * 16 + lane] = state[i];
    }
}
