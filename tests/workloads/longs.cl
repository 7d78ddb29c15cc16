// 64-bit integers, which only skl has in hardware.

// launch: splitmix global=256 local=64 ulong[256]:random int:16
kernel void splitmix(global ulong *data, int count)
{
    ulong state = data[get_global_id(0)], sum = 0;
    for (int k = 0; k < count; k++) {
        ulong z = state += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        sum += z ^ z >> 31;
    }
    data[get_global_id(0)] = sum;
}

// launch: modular_power global=128 local=64 uint[128]:random uint:65537 uint:4294967291
kernel void modular_power(global uint *data, uint exponent, uint modulus)
{
    ulong base = data[get_global_id(0)], result = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    data[get_global_id(0)] = result;
}

#define LIMBS 8

// launch: long_product global=128 local=64 uint[1024]:random uint[1024]:random uint[2048]
kernel void long_product(global const uint *a, global const uint *b, global uint *out)
{
    size_t i = get_global_id(0);
    uint product[2 * LIMBS] = {0};
    for (int j = 0; j < LIMBS; j++) {
        ulong carry = 0;
        for (int k = 0; k < LIMBS; k++) {
            carry += (ulong)a[i * LIMBS + j] * b[i * LIMBS + k] + product[j + k];
            product[j + k] = carry;
            carry >>= 32;
        }
        product[j + LIMBS] = carry;
    }
    for (int j = 0; j < 2 * LIMBS; j++)
        out[i * 2 * LIMBS + j] = product[j];
}

// launch: bit_board global=256 local=64 ulong[256]:random int[256]
kernel void bit_board(global const ulong *boards, global int *scores)
{
    ulong board = boards[get_global_id(0)];
    int score = 0;
    for (ulong left = board & board >> 1; left; left &= left - 1) {
        int square = 63 - clz(left & -left);
        score += popcount(board & (0x0101010101010101ul << (square & 7) | 0xfful << (square & 56)));
    }
    scores[get_global_id(0)] = score;
}
