// Logic, rotations and table look-ups on words.

// launch: murmur global=256 local=64 uint[4096]:random uint[256] uint:16 uint:42
kernel void murmur(global const uint *in, global uint *out, uint words, uint seed)
{
    size_t i = get_global_id(0);
    uint h = seed;
    for (uint k = 0; k < words; k++) {
        h ^= rotate(in[i * words + k] * 0xcc9e2d51, 15u) * 0x1b873593;
        h = rotate(h, 13u) * 5 + 0xe6546b64;
    }
    h ^= 4 * words;
    h = (h ^ h >> 16) * 0x85ebca6b;
    h = (h ^ h >> 13) * 0xc2b2ae35;
    out[i] = h ^ h >> 16;
}

// launch: crc global=128 local=64 uchar[4096]:random uint[256]:random uint[128] int:32
kernel void crc(global const uchar *in, constant uint *table, global uint *out, int length)
{
    global const uchar *message = in + get_global_id(0) * length;
    uint sum = ~0u;
    for (int k = 0; k < length; k++)
        sum = table[(sum ^ message[k]) & 255] ^ sum >> 8;
    out[get_global_id(0)] = ~sum;
}

static void quarter_round(uint *x, int a, int b, int c, int d)
{
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16u);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12u);
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8u);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7u);
}

// launch: chacha global=128 local=64 uint[16]:random uint[2048]:random
kernel void chacha(constant uint *key, global uint *data)
{
    uint block = get_global_id(0), x[16];
    for (int k = 0; k < 16; k++)
        x[k] = k == 12 ? block : key[k];
    for (int pass = 0; pass < 10; pass++) {
        for (int k = 0; k < 4; k++)
            quarter_round(x, k, 4 + k, 8 + k, 12 + k);
        for (int k = 0; k < 4; k++)
            quarter_round(x, k, 4 + (k + 1) % 4, 8 + (k + 2) % 4, 12 + (k + 3) % 4);
    }
    for (int k = 0; k < 16; k++)
        data[16 * block + k] ^= x[k] + (k == 12 ? block : key[k]);
}

// launch: philox global=512 local=64 uint4[512] uint2:7,11
kernel void philox(global uint4 *out, uint2 key)
{
    uint4 c = (uint4)(get_global_id(0), 0, 0, 0);
    for (int pass = 0; pass < 10; pass++) {
        c = (uint4)(mul_hi(0xcd9e8d57, c.z) ^ c.y ^ key.x, 0xcd9e8d57 * c.z,
                    mul_hi(0xd2511f53, c.x) ^ c.w ^ key.y, 0xd2511f53 * c.x);
        key += (uint2)(0x9e3779b9, 0xbb67ae85);
    }
    out[get_global_id(0)] = c;
}
