// Dot and matrix products. Without the extensions, as on PoCL, they come from their elements.
// launch: dots global=256 uint[256]:edges uint[256]:edges int[256]:edges int[4096]

#define ITEM get_global_id(0)

static int element(uint word, int index, int bits, bool is_signed)
{
    word <<= 32 - bits - index * bits;
    return is_signed ? (int)word >> (32 - bits) : (int)(word >> (32 - bits));
}

static int dot_of(uint a, uint b, int bits, bool a_signed, bool b_signed)
{
    int sum = 0;
    for (int i = 0; i < 32 / bits; i++)
        sum += element(a, i, bits, a_signed) * element(b, i, bits, b_signed);
    return sum;
}

#ifdef cl_khr_integer_dot_product
#define EITHER(builtin, ...) (builtin)
#else
#define EITHER(builtin, ...) (__VA_ARGS__)
#endif

#define DOTS(R, A, B, suffix, a_signed, b_signed)                                                  \
    {                                                                                              \
        R plain = dot_of(a, b, 8, a_signed, b_signed);                                             \
        *out++ = EITHER(dot(as_##A(a), as_##B(b)), plain);                                         \
        *out++ = EITHER(dot_acc_sat(as_##A(a), as_##B(b), (R)c), add_sat(plain, (R)c));            \
        *out++ = EITHER(dot_4x8packed_##suffix(b, c), dot_of(b, c, 8, a_signed, b_signed)) + a;    \
        *out++ = EITHER(dot_acc_sat_4x8packed_##suffix(as[3], 0x80FF017F, (R)77),                  \
                        77 + dot_of(as[3], 0x80FF017F, 8, a_signed, b_signed));                    \
    }

kernel void dots(global uint *as, global uint *bs, global int *cs, global int *out)
{
    uint a = as[ITEM], b = bs[ITEM], c = cs[ITEM];
    out += 16 * ITEM;
    DOTS(uint, uchar4, uchar4, uu_uint, false, false)
    DOTS(int, char4, char4, ss_int, true, true)
    DOTS(int, uchar4, char4, us_int, false, true)
    DOTS(int, char4, uchar4, su_int, true, false)
}

#ifdef MATRICES
static float half_of(uint word, int index, bool is_brain)
{
    ushort bits = word >> 16 * index;
    return is_brain ? as_float((uint)bits << 16) : vload_half(0, (half *)&bits);
}

#define INTEGERS(a, b, ...) (uint)dot_of(a, b, __VA_ARGS__)
#define REALS(a, b, is_brain)                                                                      \
    half_of(a, 0, is_brain) * half_of(b, 0, is_brain) + half_of(a, 1, is_brain) * half_of(b, 1, is_brain)

/* A work-item has a column of B and of the sum, and one dword of each row of A. */
#ifdef cl_intel_subgroups
#define MULTIPLY(name, rows, ...) sum = intel_sub_group_##name(a[at], b[at], sum)
#else
#define MULTIPLY(name, rows, C, product, ...)                                                      \
    for (int row = 0; row < rows; row++)                                                           \
        for (int k = 0; k < 8; k++)                                                                \
            ((C *)&sum)[row] += product(((global uint *)&a[at / 8 * 8 + k])[row],                  \
                                        ((global uint *)&b[at])[k], __VA_ARGS__)
#endif

#define PRODUCT(name, rows, n, A, B, C, ...)                                                       \
    kernel void name##_##rows(global A##n *a, global B##8 *b, global C##n *c, int rounds)          \
    {                                                                                              \
        C##n sum = c[ITEM], first = sum;                                                           \
        for (int at = ITEM; at < 16 * rounds; at += 16)                                            \
            MULTIPLY(name, rows, C, __VA_ARGS__);                                                  \
        c[ITEM] = sum + first;                                                                     \
    }

PRODUCT(i8_i8_matrix_mad_k32, 1, , int, int, int, INTEGERS, 8, true, true)
PRODUCT(u8_i8_matrix_mad_k32, 2, 2, uint, int, int, INTEGERS, 8, false, true)
PRODUCT(i8_u8_matrix_mad_k32, 4, 4, int, uint, int, INTEGERS, 8, true, false)
PRODUCT(u8_u8_matrix_mad_k32, 8, 8, uint, uint, int, INTEGERS, 8, false, false)
PRODUCT(i4_u4_matrix_mad_k64, 8, 8, int, uint, int, INTEGERS, 4, true, false)
PRODUCT(u4_i4_matrix_mad_k64, 2, 2, uint, int, int, INTEGERS, 4, false, true)
PRODUCT(f16_f16_matrix_mad_k16, 8, 8, int, int, float, REALS, false)
PRODUCT(bf16_bf16_matrix_mad_k16, 4, 4, int, int, float, REALS, true)
#endif
