// Sub-groups of SIZE lanes. Without the extension, as on PoCL, each result is computed from memory.
// A group of 44 ends in a sub-group that is not full.
// define: full global=128 local=64
// define: partial global=88 local=44
// launch: exchange_int $full int[128]:edges uint[128]:random int[2048]
// launch: exchange_ulong $full ulong[128]:edges uint[128]:random ulong[2048]
// launch: exchange_float2 $full float2[128]:random uint[128]:random float2[2048]
// launch: combine_int $partial int[88]:edges int[1056]
// launch: combine_uint $partial uint[88]:edges uint[1056]
// launch: combine_long $partial long[88]:edges long[1056]
// launch: combine_ulong $full ulong[128]:edges ulong[1536]
// launch: combine_float $partial float[88]:3,-1,0.5,17,-8,2,0.25,40,-3 float[1056]
// launch: queries $partial uint[616]
// launch: branches $full int[128]:random(0,99) int[128]
// launch: blocks $full uint[2100]:random uint[2100] int:1

#define ITEM get_global_id(0)
#define LANE (uint)(get_local_id(0) % SIZE)
#define FIRST (ITEM - LANE)
#define LANES min((uint)SIZE, (uint)(get_local_size(0) - get_local_id(0) + LANE))
#define PUT(builtin, plain) out[row++ * get_global_size(0) + ITEM] = EITHER(builtin, plain)

#ifndef cl_intel_subgroups
#define KERNEL kernel void
#define EITHER(builtin, plain) (plain)
#elif defined(FORCED) /* by emit --simd, so that match does not know it */
#define KERNEL kernel void
#define EITHER(builtin, plain) (builtin)
#else
#define KERNEL __attribute__((intel_reqd_sub_group_size(SIZE))) kernel void
#define EITHER(builtin, plain) (builtin)
#endif

#define DOWN(n)                                                                                    \
    PUT(intel_sub_group_shuffle_down(x, -x, n), LANE + n < SIZE ? in[ITEM + n] : -in[ITEM + n - SIZE])
#define UP(n)                                                                                      \
    PUT(intel_sub_group_shuffle_up(-x, x, n), LANE >= n ? in[ITEM - n] : -in[ITEM - n + SIZE])

#define EXCHANGE(T)                                                                                \
    KERNEL exchange_##T(global T *in, global uint *lanes, global T *out)                           \
    {                                                                                              \
        T x = in[ITEM];                                                                            \
        uint other = lanes[ITEM] % SIZE, one = lanes[0] % SIZE, row = 0;                           \
        PUT(intel_sub_group_shuffle(x, other), in[FIRST + other]);                                 \
        PUT(intel_sub_group_shuffle(x, one), in[FIRST + one]);                                     \
        PUT(intel_sub_group_shuffle(x, SIZE - 1), in[FIRST + SIZE - 1]);                           \
        PUT(intel_sub_group_shuffle(in[1], other), in[1]);                                         \
        PUT(intel_sub_group_shuffle_xor(x, 5), in[FIRST + (LANE ^ 5)]);                            \
        DOWN(other); DOWN(1); DOWN(7); DOWN(SIZE); UP(other); UP(1); UP(6); UP(0);                 \
        T odd = EITHER(intel_sub_group_shuffle(x, 2 * get_sub_group_local_id() + 1), x);           \
        PUT(LANE < SIZE / 2 ? odd : x, LANE < SIZE / 2 ? in[FIRST + 2 * LANE + 1] : x);            \
    }
EXCHANGE(int)
EXCHANGE(ulong)
EXCHANGE(float2)

#define ADD(U, a, b) ((U)(a) + (U)(b))
#define MIN(U, a, b) min(a, b)
#define MAX(U, a, b) max(a, b)
#define THREE_WAYS(T, U, name, combine, neutral)                                                   \
    {                                                                                              \
        T all = neutral, before = neutral;                                                         \
        for (uint i = 0; i < LANES; i++) {                                                         \
            all = combine(U, all, in[FIRST + i]);                                                  \
            before = i < LANE ? all : before;                                                      \
        }                                                                                          \
        PUT(sub_group_reduce_##name(x), all);                                                      \
        PUT(sub_group_scan_exclusive_##name(x), before);                                           \
        PUT(sub_group_scan_inclusive_##name(x), combine(U, before, x));                            \
    }

#define COMBINE(T, U, least, most)                                                                 \
    KERNEL combine_##T(global T *in, global T *out)                                                \
    {                                                                                              \
        T x = in[ITEM];                                                                            \
        uint row = 0;                                                                              \
        THREE_WAYS(T, U, add, ADD, 0) THREE_WAYS(T, U, min, MIN, most)                             \
        THREE_WAYS(T, U, max, MAX, least)                                                          \
        PUT(sub_group_broadcast(x, 3), in[FIRST + 3]);                                             \
        PUT(sub_group_reduce_add((T)3), 3 * LANES);                                                \
    }
COMBINE(int, uint, INT_MIN, INT_MAX)
COMBINE(uint, uint, 0, UINT_MAX)
COMBINE(long, ulong, LONG_MIN, LONG_MAX)
COMBINE(ulong, ulong, 0, ULONG_MAX)
COMBINE(float, float, -INFINITY, INFINITY)

KERNEL queries(global uint *out)
{
    uint row = 0;
    PUT(get_sub_group_local_id(), LANE);
    PUT(get_sub_group_id(), get_local_id(0) / SIZE);
    PUT(get_sub_group_size(), LANES);
    PUT(3 * get_max_sub_group_size() - 1, 3 * SIZE - 1);
    PUT(get_num_sub_groups(), (get_local_size(0) + SIZE - 1) / SIZE);
    PUT(!!sub_group_all(ITEM < 50), FIRST + LANES <= 50);
    PUT(!!sub_group_any(ITEM == 41 ? -4 : 0), FIRST <= 41 && 41 < FIRST + LANES);
}

/* Whole sub-groups go different ways, which fused threads walk together. */
KERNEL branches(global int *in, global int *out)
{
    local int shared[64];
    int x = in[ITEM], sum = 0;
    shared[get_local_id(0)] = x;
    EITHER(sub_group_barrier(CLK_LOCAL_MEM_FENCE), barrier(CLK_LOCAL_MEM_FENCE));
    for (uint round = 0; round < FIRST / SIZE % 3; round++)
        sum += EITHER(sub_group_broadcast(x, round), in[FIRST + round]);
    if (FIRST / SIZE % 2)
        sum += EITHER(intel_sub_group_block_read((global uint *)in + FIRST), x);
    else if (LANE & 2)
        sum -= EITHER(intel_sub_group_shuffle_xor(x, 1), in[ITEM ^ 1]);
    out[ITEM] = sum + shared[get_local_id(0) ^ 3];
}

#ifdef cl_intel_subgroups
#define COPY(count, n)                                                                             \
    intel_sub_group_block_write##n(out + FIRST * count,                                            \
                                   intel_sub_group_block_read##n(in + FIRST * count) + LANE)
#else
#define COPY(count, n)                                                                             \
    for (uint i = 0; i < count; i++)                                                               \
        out[FIRST * count + i * SIZE + LANE] = in[FIRST * count + i * SIZE + LANE] + LANE
#endif
#define COPY_AND_PASS(count, n) COPY(count, n); in += 128 * count; out += 128 * count;

KERNEL blocks(global uint *in, global uint *out, int skip)
{
    in += skip;
    COPY_AND_PASS(1, )
    COPY_AND_PASS(2, 2)
    COPY_AND_PASS(4, 4)
    COPY_AND_PASS(8, 8)
    out[ITEM] = EITHER(intel_sub_group_block_read4(in - 99 + FIRST).z, in[ITEM - 99 + 2 * SIZE]);
}
