/* Work-group functions. Each leaves values in `given`, waits, lets the first sub-group turn them
 * into `taken`, and waits again. So neither array is written before all have read it. */
#include "gen.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* As many as there can be sub-groups. */
enum { SLOTS = 128 };

local ulong *given_slots(void) __asm("local.1024.given") __attribute__((const));
local ulong *taken_slots(void) __asm("local.1024.taken") __attribute__((const));

OVERLOAD size_t get_local_linear_id(void);
OVERLOAD uint get_num_sub_groups(void), get_sub_group_id(void);
OVERLOAD uint get_sub_group_local_id(void), get_sub_group_size(void);

#define LANE get_sub_group_local_id()
#define ARRAYS(T) local T *given = (local T *)given_slots(), *taken = (local T *)taken_slots()

#define REDUCE(T, name, combine, neutral)                                                          \
    OVERLOAD T sub_group_reduce_##name(T x);                                                       \
    OVERLOAD T work_group_reduce_##name(T x)                                                       \
    {                                                                                              \
        ARRAYS(T);                                                                                 \
        given[get_sub_group_id()] = sub_group_reduce_##name(x);                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (get_sub_group_id() == 0) {                                                             \
            T share = neutral;                                                                     \
            for (uint i = LANE; i < get_num_sub_groups(); i += get_sub_group_size())               \
                share = combine(share, given[i]);                                                  \
            taken[0] = sub_group_reduce_##name(share);                                             \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return taken[0];                                                                           \
    }

/* Scans go by the linear id. Only in a group of one row is each sub-group sure to be a run of
 * those, and takes one slot. In others each work-item takes one, in as many rounds as that needs.
 */
#define SCANS(T, name, combine, neutral)                                                           \
    OVERLOAD T sub_group_scan_inclusive_##name(T x);                                               \
    static T scan_slots_##T##_##name(T carried, uint count)                                        \
    {                                                                                              \
        ARRAYS(T);                                                                                 \
        for (uint first = 0; first < count; first += get_sub_group_size()) {                       \
            uint i = first + LANE;                                                                 \
            T through = sub_group_scan_inclusive_##name(i < count ? given[i] : (T)neutral);        \
            through = combine(carried, through);                                                   \
            if (i < count)                                                                         \
                taken[i] = through;                                                                \
            carried = sub_group_broadcast(through, get_sub_group_size() - 1);                      \
        }                                                                                          \
        return carried;                                                                            \
    }                                                                                              \
    static T scan_##T##_##name(T x, bool is_inclusive)                                             \
    {                                                                                              \
        ARRAYS(T);                                                                                 \
        uint rows = gen_local_size(1) * gen_local_size(2);                                         \
        uint slot = get_local_linear_id(), count = gen_local_size(0) * rows;                       \
        T earlier = neutral, before = neutral, carried = neutral;                                  \
        if (rows == 1) {                                                                           \
            slot = get_sub_group_id(), count = get_num_sub_groups();                               \
            x = sub_group_scan_inclusive_##name(x);                                                \
            T lower = intel_sub_group_shuffle(x, LANE - 1);                                        \
            earlier = LANE ? lower : earlier;                                                      \
        }                                                                                          \
        for (uint first = 0; first < count; first += SLOTS, slot -= SLOTS) {                       \
            if (slot < SLOTS && (rows > 1 || LANE == get_sub_group_size() - 1))                    \
                given[slot] = x;                                                                   \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (get_sub_group_id() == 0)                                                           \
                carried = scan_slots_##T##_##name(carried, min(count - first, (uint)SLOTS));       \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (slot - 1 < SLOTS)                                                                  \
                before = taken[slot - 1];                                                          \
        }                                                                                          \
        return combine(before, (is_inclusive ? x : earlier));                                      \
    }                                                                                              \
    OVERLOAD T work_group_scan_inclusive_##name(T x) { return scan_##T##_##name(x, true); }        \
    OVERLOAD T work_group_scan_exclusive_##name(T x) { return scan_##T##_##name(x, false); }

#define BROADCASTS(T)                                                                              \
    OVERLOAD T work_group_broadcast(T value, size_t x, size_t y, size_t z)                         \
    {                                                                                              \
        local T *taken = (local T *)taken_slots();                                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (gen_local_id(0) == (uint)x && gen_local_id(1) == (uint)y && gen_local_id(2) == (uint)z)\
            taken[0] = value;                                                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return taken[0];                                                                           \
    }                                                                                              \
    OVERLOAD T work_group_broadcast(T value, size_t x, size_t y)                                   \
    { return work_group_broadcast(value, x, y, 0); }                                               \
    OVERLOAD T work_group_broadcast(T value, size_t x)                                             \
    { return work_group_broadcast(value, x, 0, 0); }

#define OPERATION(...) REDUCE(__VA_ARGS__) SCANS(__VA_ARGS__)
#define COLLECTIVES(T, least, most)                                                                \
    OVERLOAD T sub_group_broadcast(T x, uint lane), intel_sub_group_shuffle(T x, uint lane);       \
    BROADCASTS(T)                                                                                  \
    OPERATION(T, add, SUM, 0)                                                                      \
    OPERATION(T, min, __builtin_elementwise_min, most)                                             \
    OPERATION(T, max, __builtin_elementwise_max, least)

COLLECTIVES(int, INT_MIN, INT_MAX)
COLLECTIVES(uint, 0, UINT_MAX)
COLLECTIVES(long, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, 0, ULONG_MAX)
COLLECTIVES(half, -INFINITY, INFINITY)
COLLECTIVES(float, -INFINITY, INFINITY)
COLLECTIVES(double, -INFINITY, INFINITY)

OVERLOAD int work_group_all(int holds)
{
    return work_group_reduce_min(holds != 0);
}

OVERLOAD int work_group_any(int holds)
{
    return work_group_reduce_max(holds != 0);
}
