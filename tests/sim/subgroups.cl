/* Sub-group functions. Without the extension, as on PoCL, each result is computed from memory. */
// define: sizes global=64 local=64
// launch: exchange_char $sizes char[64]:random uint[64]:random char[256]
// launch: exchange_short $sizes short[64]:random uint[64]:random short[256]
// launch: exchange_int $sizes int[64]:random uint[64]:random int[256]
// launch: exchange_long $sizes long[64]:random uint[64]:random long[256]
// launch: exchange_float $sizes float[64]:random uint[64]:random float[256]
// launch: combine_char $sizes char[64]:random char[320]
// launch: combine_ushort $sizes ushort[64]:random ushort[320]
// launch: combine_int $sizes int[64]:random int[320]
// launch: combine_ulong $sizes ulong[64]:random ulong[320]
// launch: combine_float $sizes float[64]:3,-1,0.5,17,-8,2,0.25 float[320]
// launch: vote $sizes int[64]:ramp int[64]
// launch: blocks_uchar $sizes uchar[1100]:random uchar[1024]
// launch: blocks_ushort $sizes ushort[1100]:random ushort[1024]
// launch: blocks_uint $sizes uint[1100]:random uint[1024]
// launch: blocks_ulong $sizes ulong[1100]:random ulong[1024]

#define ITEM get_global_id(0)
#define LANE (ITEM % SIZE)
#define FIRST (ITEM - LANE)

#ifdef cl_intel_subgroups
#define KERNEL __attribute__((intel_reqd_sub_group_size(SIZE))) kernel void
#define EITHER(builtin, plain) builtin
#else
#define KERNEL kernel void
#define EITHER(builtin, plain) plain
#endif

#define EXCHANGE(T)                                                                                \
    KERNEL exchange_##T(global T *in, global uint *lanes, global T *out)                           \
    {                                                                                              \
        T x = in[ITEM];                                                                            \
        uint other = lanes[ITEM] % SIZE, one = lanes[0] % SIZE;                                    \
        out += 4 * ITEM;                                                                           \
        out[0] = EITHER(intel_sub_group_shuffle(x, other), in[FIRST + other]);                     \
        out[1] = EITHER(intel_sub_group_shuffle_xor(x, 5), in[ITEM ^ 5]);                          \
        out[2] = EITHER(intel_sub_group_shuffle(x, one), in[FIRST + one]);                         \
        out[3] = EITHER(intel_sub_group_shuffle_down((int)x, 7, other),                            \
                        LANE + other < SIZE ? (int)in[ITEM + other] : 7);                          \
    }

#define COMBINE(T, prefix)                                                                         \
    KERNEL combine_##T(global T *in, global T *out)                                                \
    {                                                                                              \
        T x = in[ITEM], sum = 0, before = 0, least = x, most = x;                                  \
        for (uint i = 0; i < SIZE; i++) {                                                          \
            T y = in[FIRST + i];                                                                   \
            sum += y;                                                                              \
            least = min(least, y);                                                                 \
            before += i < LANE ? y : 0;                                                            \
            most = i < LANE ? max(most, y) : most;                                                 \
        }                                                                                          \
        out += 5 * ITEM;                                                                           \
        out[0] = EITHER(prefix##_reduce_add(x), sum);                                              \
        out[1] = EITHER(prefix##_reduce_min(x), least);                                            \
        out[2] = EITHER(prefix##_scan_exclusive_add(x), before);                                   \
        out[3] = EITHER(prefix##_scan_inclusive_max(x), most);                                     \
        out[4] = EITHER(prefix##_broadcast(x, 3), in[FIRST + 3]);                                  \
    }

/* A read needs an address that is a multiple of 4 bytes, and a write one of 16. */
#define COPY_BLOCK(suffix, count, n)                                                               \
    EITHER(intel_sub_group_block_write##suffix##n(                                                 \
               out + FIRST * count, intel_sub_group_block_read##suffix##n(in + FIRST * count)),    \
           for (uint i = 0; i < count; i++) out[ITEM * count + i] = in[ITEM * count + i]);         \
    in += 64 * count;                                                                              \
    out += 64 * count;

#define BLOCKS(T, suffix)                                                                          \
    KERNEL blocks_##T(global T *in, global T *out)                                                 \
    {                                                                                              \
        in += (sizeof(T) + 3) / sizeof(T);                                                         \
        if (sizeof(T) > 1) {                                                                       \
            COPY_BLOCK(suffix, 1, )                                                                \
        }                                                                                          \
        COPY_BLOCK(suffix, 2, 2)                                                                   \
        COPY_BLOCK(suffix, 4, 4)                                                                   \
        COPY_BLOCK(suffix, 8, 8)                                                                   \
        out[ITEM] = EITHER(intel_sub_group_block_read##suffix##2(in + FIRST).y, in[ITEM + SIZE]);  \
    }

EXCHANGE(char)
EXCHANGE(short)
EXCHANGE(int)
EXCHANGE(long)
EXCHANGE(float)
COMBINE(char, intel_sub_group)
COMBINE(ushort, intel_sub_group)
COMBINE(int, sub_group)
COMBINE(ulong, sub_group)
COMBINE(float, sub_group)
#if SIZE < 32 /* IGC has no blocks for 32 */
BLOCKS(uchar, _uc)
BLOCKS(ushort, _us)
BLOCKS(uint, )
BLOCKS(ulong, _ul)
#endif

KERNEL vote(global int *in, global int *out)
{
    local int shared[64];
    shared[ITEM] = in[ITEM];
    EITHER(sub_group_barrier(CLK_LOCAL_MEM_FENCE), barrier(CLK_LOCAL_MEM_FENCE));
    int x = shared[ITEM ^ 1];
    bool are_all = EITHER(sub_group_all(x < 36), FIRST + SIZE <= 36);
    bool is_any = EITHER(sub_group_any(x == 41), FIRST == 41 / SIZE * SIZE);
    out[ITEM] = 4 * x + 2 * are_all + is_any;
}
