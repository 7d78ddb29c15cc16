/* Copies by a whole work-group. libclc's take an event as a pointer, which in SPIR it is not. */
#include "gen.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

OVERLOAD size_t get_local_linear_id(void);

#define COPY(type, to_space, from_space, to_stride, from_stride)                                   \
    OVERLOAD event_t async_work_group_strided_copy(to_space type *to, const from_space type *from, \
                                                   size_t count, size_t stride, event_t event)     \
    {                                                                                              \
        uint items = gen_local_size(0) * gen_local_size(1) * gen_local_size(2);                    \
        for (uint i = get_local_linear_id(); i < (uint)count; i += items)                          \
            to[i * to_stride] = from[i * from_stride];                                             \
        return event;                                                                              \
    }                                                                                              \
    OVERLOAD event_t async_work_group_copy(to_space type *to, const from_space type *from,         \
                                           size_t count, event_t event)                            \
    { return async_work_group_strided_copy(to, from, count, 1, event); }
#define BOTH_WAYS(n, type)                                                                         \
    COPY(type##n, local, global, 1, stride) COPY(type##n, global, local, stride, 1)
#define ALL_LENGTHS(type) BOTH_WAYS(, type) LENGTHS(BOTH_WAYS, type)

ALL_LENGTHS(char)
ALL_LENGTHS(uchar)
ALL_LENGTHS(short)
ALL_LENGTHS(ushort)
ALL_LENGTHS(int)
ALL_LENGTHS(uint)
ALL_LENGTHS(long)
ALL_LENGTHS(ulong)
ALL_LENGTHS(half)
ALL_LENGTHS(float)
ALL_LENGTHS(double)

OVERLOAD void wait_group_events(int count, event_t *events)
{
    (void)count, (void)events;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
