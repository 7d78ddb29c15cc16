/* Sub-groups. Each is the lanes of one thread. */
#include "gen.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

uint gen_simd_width(uint factor, uint addend) GEN_PURE("simd_width.iii");
uint gen_lane(uint zero) GEN_PURE("lane.ii");
uint gen_sub_group_id(uint zero) GEN_PURE("sub_group_id.ii");
OVERLOAD uint gen_shuffle(uint x, uint lane) __asm("gen.shuffle.iii");
OVERLOAD uint gen_reduce(uint x, uint how) __asm("gen.reduce.iii");
OVERLOAD float gen_reduce(float x, uint how) __asm("gen.reduce.ffi");

enum { ADD, MIN, MAX, UNSIGNED_MIN, UNSIGNED_MAX }; /* as gen.reduce has them */
enum { MOST_LANES = 32 };

#define WIDTH gen_simd_width(1, 0)
#define LANE gen_lane(0)
#define ITEMS(size) (size(0) * size(1) * size(2))

static uint threads_for(uint items)
{
    return (items + WIDTH - 1) >> __builtin_ctz(WIDTH);
}

#define QUERY(name, result) OVERLOAD uint name(void) { return result; }
QUERY(get_max_sub_group_size, WIDTH)
QUERY(get_sub_group_local_id, LANE)
QUERY(get_sub_group_id, gen_sub_group_id(0))
QUERY(get_num_sub_groups, threads_for(ITEMS(gen_local_size)))
QUERY(get_enqueued_num_sub_groups, threads_for(ITEMS(gen_enqueued_local_size)))
QUERY(get_sub_group_size,
      __builtin_elementwise_min(WIDTH, ITEMS(gen_local_size) - WIDTH * gen_sub_group_id(0)))

/* The lanes run in step, so only the fence is left. */
OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags)
{
    mem_fence(flags);
}

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags,
                                memory_scope scope __attribute__((unused)))
{
    mem_fence(flags);
}

OVERLOAD int sub_group_all(int holds)
{
    return gen_reduce((uint)(holds != 0), UNSIGNED_MIN);
}

OVERLOAD int sub_group_any(int holds)
{
    return gen_reduce((uint)(holds != 0), UNSIGNED_MAX);
}

/* Shuffles */

#define DWORD(T)                                                                                   \
    OVERLOAD T intel_sub_group_shuffle(T x, uint lane) { return as_##T(gen_shuffle(as_uint(x), lane)); }
#define PARTS(T, Parts)                                                                            \
    OVERLOAD T intel_sub_group_shuffle(T x, uint lane)                                             \
    { return as_##T(intel_sub_group_shuffle(as_##Parts(x), lane)); }
#define HALVES(n, a, b, T)                                                                         \
    OVERLOAD T##n intel_sub_group_shuffle(T##n x, uint lane)                                       \
    { return (T##n)(intel_sub_group_shuffle(x.a, lane), intel_sub_group_shuffle(x.b, lane)); }     \
    RELATIVE(T##n)
#define RELATIVE(T)                                                                                \
    OVERLOAD T intel_sub_group_shuffle_xor(T x, uint bits)                                         \
    { return intel_sub_group_shuffle(x, LANE ^ bits); }                                            \
    OVERLOAD T intel_sub_group_shuffle_down(T own, T next, uint delta)                             \
    {                                                                                              \
        own = intel_sub_group_shuffle(own, LANE + delta);                                          \
        next = intel_sub_group_shuffle(next, LANE + delta - WIDTH);                                \
        return LANE + delta < WIDTH ? own : next;                                                  \
    }                                                                                              \
    OVERLOAD T intel_sub_group_shuffle_up(T previous, T own, uint delta)                           \
    {                                                                                              \
        own = intel_sub_group_shuffle(own, LANE - delta);                                          \
        previous = intel_sub_group_shuffle(previous, LANE - delta + WIDTH);                        \
        return LANE >= delta ? own : previous;                                                     \
    }

// clang-format off
DWORD(uint) RELATIVE(uint) VECTORS(HALVES, uint)
DWORD(int) RELATIVE(int) VECTORS(HALVES, int)
DWORD(float) RELATIVE(float) VECTORS(HALVES, float)
PARTS(long, uint2) RELATIVE(long)
PARTS(ulong, uint2) RELATIVE(ulong)
PARTS(double, uint2) RELATIVE(double)
    // clang-format on

    OVERLOAD half intel_sub_group_shuffle(half x, uint lane)
{
    return as_half((ushort)gen_shuffle((uint)as_ushort(x), lane));
}
RELATIVE(half)

/* Scans double their reach at each step, and only read lower lanes, which are all active. */

#define SCANS(T, name, combine, neutral)                                                           \
    OVERLOAD T sub_group_scan_inclusive_##name(T x)                                                \
    {                                                                                              \
        _Pragma("unroll") for (uint reach = 1; reach < MOST_LANES; reach *= 2) {                   \
            T lower = intel_sub_group_shuffle(x, LANE - reach);                                    \
            x = LANE >= reach ? combine(lower, x) : x;                                             \
        }                                                                                          \
        return x;                                                                                  \
    }                                                                                              \
    OVERLOAD T sub_group_scan_exclusive_##name(T x)                                                \
    {                                                                                              \
        x = intel_sub_group_shuffle(sub_group_scan_inclusive_##name(x), LANE - 1);                 \
        return LANE ? x : neutral;                                                                 \
    }

#define AT_ONCE(T, Own, name, how)                                                                 \
    OVERLOAD T sub_group_reduce_##name(T x) { return gen_reduce((Own)x, how); }
#define BY_SCAN(T, Own, name, how)                                                                 \
    OVERLOAD T sub_group_reduce_##name(T x)                                                        \
    { return intel_sub_group_shuffle(sub_group_scan_inclusive_##name(x), get_sub_group_size() - 1); }

#define COLLECTIVES(T, REDUCE, Own, least, most, min_how, max_how)                                 \
    OVERLOAD T sub_group_broadcast(T x, uint lane) { return intel_sub_group_shuffle(x, lane); }    \
    SCANS(T, add, SUM, 0)                                                                          \
    SCANS(T, min, __builtin_elementwise_min, most)                                                 \
    SCANS(T, max, __builtin_elementwise_max, least)                                                \
    REDUCE(T, Own, add, ADD) REDUCE(T, Own, min, min_how) REDUCE(T, Own, max, max_how)

COLLECTIVES(int, AT_ONCE, uint, INT_MIN, INT_MAX, MIN, MAX)
COLLECTIVES(uint, AT_ONCE, uint, 0, UINT_MAX, UNSIGNED_MIN, UNSIGNED_MAX)
COLLECTIVES(float, AT_ONCE, float, -INFINITY, INFINITY, MIN, MAX)
COLLECTIVES(half, AT_ONCE, float, -INFINITY, INFINITY, MIN, MAX)
COLLECTIVES(long, BY_SCAN, , LONG_MIN, LONG_MAX, , )
COLLECTIVES(ulong, BY_SCAN, , 0, ULONG_MAX, , )
COLLECTIVES(double, BY_SCAN, , -INFINITY, INFINITY, , )

/* Blocks */

#define BLOCKS(n, type)                                                                            \
    uint##n gen_block_read##n(const global uint *) __asm("gen.block_read." type "p1");             \
    void gen_block_write##n(global uint *, uint##n) __asm("gen.block_write.vp1" type);             \
    OVERLOAD uint##n intel_sub_group_block_read##n(const global uint *from)                        \
    { return gen_block_read##n(from); }                                                            \
    OVERLOAD void intel_sub_group_block_write##n(global uint *to, uint##n x)                       \
    { gen_block_write##n(to, x); }
BLOCKS(, "i")
BLOCKS(2, "x2i")
BLOCKS(4, "x4i")

OVERLOAD uint8 intel_sub_group_block_read8(const global uint *from)
{
    return (uint8)(gen_block_read4(from), gen_block_read4(from + 4 * WIDTH));
}

OVERLOAD void intel_sub_group_block_write8(global uint *to, uint8 x)
{
    gen_block_write4(to, x.lo);
    gen_block_write4(to + 4 * WIDTH, x.hi);
}
