/* Dot products and, unless NO_MATRICES is defined, dpas. Without the extensions, as on PoCL, each
 * product is computed from memory. */
// define: integers global=16 local=16 uint[512]:random uint[512]:random int[512]:random
// define: reals global=16 local=16 ushort[256]:0x3f80,0xc040,0x4000,0x3e00,0,0x4120,0xbf00 \
//     ushort[256]:0x4080,0x3f00,0xc000,0x3fc0,0x4040 float[128]:ramp
// launch: dots global=64 uint[64]:edges uint[64]:edges int[256]:edges
// launch: i8_i8_1 $integers
// launch: u8_i8_2 $integers
// launch: i8_u8_4 $integers
// launch: u8_u8_8 $integers
// launch: i8_i4_8 $integers
// launch: u8_u2_4 $integers
// launch: u4_i8_8 $integers
// launch: i2_u8_8 $integers
// launch: i4_u4_8 $integers
// launch: u4_i2_2 $integers
// launch: i2_i2_4 $integers
// launch: f16_8 $reals
// launch: bf16_4 $reals
// launch: macro $integers
// launch: split $integers

#define ITEM get_global_id(0)

static int element(uint word, int index, int bits, bool is_signed)
{
    word <<= 32 - bits - index * bits % 32;
    return is_signed ? (int)word >> (32 - bits) : (int)(word >> (32 - bits));
}

#ifdef cl_intel_subgroups
#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel void
#define EITHER(builtin, ...) builtin
int __builtin_IB_dp4a_ss(int, int, int), __builtin_IB_dp4a_su(int, int, int);
int __builtin_IB_dp4a_us(int, int, int), __builtin_IB_dp4a_uu(int, int, int);
#else
#define KERNEL kernel void
#define EITHER(builtin, ...) __VA_ARGS__
#endif

KERNEL dots(global uint *a, global uint *b, global int *sums)
{
    sums += 4 * ITEM;
    EITHER(sums[0] = __builtin_IB_dp4a_uu(sums[0], a[ITEM], b[ITEM]);
           sums[1] = __builtin_IB_dp4a_su(sums[1], a[ITEM], b[ITEM]);
           sums[2] = __builtin_IB_dp4a_us(sums[2], a[ITEM], b[ITEM]);
           sums[3] = __builtin_IB_dp4a_ss(sums[3], a[ITEM], b[ITEM]),
           for (int signs = 0; signs < 4; signs++) for (int i = 0; i < 4; i++) sums[signs] +=
           (uint)(element(a[ITEM], i, 8, signs & 1) * element(b[ITEM], i, 8, signs & 2)));
}

#ifndef NO_MATRICES

/* The work-items of a sub-group each hold an eighth of every row of A, and a column of B. */
static uint dot_row(global uint *a, global uint *b, int first, int row, int rows, int depth,
                    int a_bits, bool a_signed, int b_bits, bool b_signed)
{
    uint sum = 0;
    for (int k = 0, share = depth / 8; k < depth; k++) {
        int in_a = ((first + k / share) * rows + row) * share + k % share;
        int in_b = ITEM * depth + k;
        sum += element(a[in_a * a_bits / 32], in_a, a_bits, a_signed) *
               element(b[in_b * b_bits / 32], in_b, b_bits, b_signed);
    }
    return sum;
}

#define i true
#define u false
#define INTEGERS(a_sign, a_bits, b_sign, b_bits, depth, rows, A, B, C)                             \
    KERNEL a_sign##a_bits##_##b_sign##b_bits##_##rows(global A *a, global B *b, global C *c)       \
    {                                                                                              \
        EITHER(c[ITEM] = intel_sub_group_##a_sign##a_bits##_##b_sign##b_bits##_matrix_mad_k##depth( \
                   a[ITEM], b[ITEM], c[ITEM]),                                                     \
               for (int row = 0; row < rows; row++)((global uint *)c)[ITEM * rows + row] +=        \
               dot_row((global uint *)a, (global uint *)b, ITEM & 8, row, rows, depth, a_bits,     \
                       a_sign, b_bits, b_sign));                                                   \
    }

INTEGERS(i, 8, i, 8, 32, 1, int, int8, int)
INTEGERS(u, 8, i, 8, 32, 2, uint2, int8, int2)
INTEGERS(i, 8, u, 8, 32, 4, int4, uint8, int4)
INTEGERS(u, 8, u, 8, 32, 8, uint8, uint8, int8)
INTEGERS(i, 8, i, 4, 32, 8, int8, int4, int8)
INTEGERS(u, 8, u, 2, 32, 4, uint4, uint2, int4)
INTEGERS(u, 4, i, 8, 32, 8, ushort8, int8, int8)
INTEGERS(i, 2, u, 8, 32, 8, char8, uint8, int8)
INTEGERS(i, 4, u, 4, 64, 8, int8, uint8, int8)
INTEGERS(u, 4, i, 2, 64, 2, uint2, int4, int2)
INTEGERS(i, 2, i, 2, 64, 4, short4, int4, int4)

#define f16(from, index) vload_half(index, (global half *)from)
#define bf16(from, index) as_float((uint)((global ushort *)from)[index] << 16)
#define REALS(T, rows)                                                                             \
    KERNEL T##_##rows(global int##rows *a, global int8 *b, global float##rows *c)                  \
    {                                                                                              \
        EITHER(c[ITEM] = intel_sub_group_##T##_##T##_matrix_mad_k16(a[ITEM], b[ITEM], c[ITEM]),    \
               for (int row = 0; row < rows; row++) for (int k = 0; k < 16; k++)(                  \
                   (global float *)c)[ITEM * rows + row] +=                                        \
               T(a, (((ITEM & 8) + k / 2) * rows + row) * 2 + k % 2) * T(b, ITEM * 16 + k));       \
    }

REALS(f16, 8)
REALS(bf16, 4)

/* Products that share B become one macro. */
KERNEL macro(global int8 *a, global int8 *b, global int8 *c)
{
    int8 column = b[ITEM], sums[3] = {c[ITEM], c[ITEM + 16], c[ITEM + 32]};
    int8 rows[3] = {a[ITEM], a[ITEM + 16], a[ITEM + 32]};
    for (int n = 0; n < 3; n++)
        EITHER(sums[n] = intel_sub_group_i8_i8_matrix_mad_k32(rows[n], column, sums[n]),
               for (int row = 0; row < 8; row++)((uint *)&sums[n])[row] +=
               dot_row((global uint *)a, (global uint *)b, 16 * n + (ITEM & 8), row, 8, 32, 8, true,
                       8, true));
    for (int n = 0; n < 3; n++)
        c[ITEM + 16 * n] = sums[n];
}

/* Two sub-groups each bring half of the rows. */
KERNEL split(global int4 *a, global int8 *b, global int8 *c)
{
    EITHER(c[ITEM] = intel_sub_group_i8_i8_split_matrix_mad_k32(a[ITEM], b[ITEM], c[ITEM]),
           for (int row = 0; row < 8; row++)((global uint *)c)[ITEM * 8 + row] += dot_row(
               (global uint *)a, (global uint *)b, row / 4 * 8, row % 4, 4, 32, 8, true, 8, true));
}

#endif
