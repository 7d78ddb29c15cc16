/* Work-item functions and synchronisation. */
#include "gen.h"

/* A Gen operation needs a constant dimension. Where the caller's is one, the rest folds away. */
#define PICK(read, dimension, otherwise)                                                           \
    ((dimension) == 0 ? read(0) : (dimension) == 1 ? read(1) : (dimension) == 2 ? read(2)          \
                                                                                : (otherwise))
#define QUERY(name, read, otherwise)                                                               \
    OVERLOAD size_t name(uint dimension) { return PICK(read, dimension, otherwise); }

QUERY(get_local_id, gen_local_id, 0)
QUERY(get_group_id, gen_group_id, 0)
QUERY(get_global_offset, gen_global_offset, 0)
QUERY(get_local_size, gen_local_size, 1)
QUERY(get_enqueued_local_size, gen_enqueued_local_size, 1)
QUERY(get_global_size, gen_global_size, 1)
QUERY(get_num_groups, gen_group_count, 1)

OVERLOAD uint get_work_dim(void)
{
    return gen_work_dimensions(0);
}

OVERLOAD size_t get_global_id(uint d)
{
    return get_group_id(d) * get_enqueued_local_size(d) + get_global_offset(d) + get_local_id(d);
}

OVERLOAD size_t get_local_linear_id(void)
{
    return (gen_local_id(2) * gen_local_size(1) + gen_local_id(1)) * gen_local_size(0) +
           gen_local_id(0);
}

OVERLOAD size_t get_global_linear_id(void)
{
    size_t id = 0;
    for (int d = 2; d >= 0; d--)
        id = id * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    return id;
}

enum { IMAGE_FENCE = 4 }; /* CLK_IMAGE_MEM_FENCE, which OpenCL C 1.2 lacks */

OVERLOAD void mem_fence(cl_mem_fence_flags flags)
{
    if (flags & CLK_LOCAL_MEM_FENCE)
        gen_fence(CLK_LOCAL_MEM_FENCE);
    if (flags & CLK_GLOBAL_MEM_FENCE)
        gen_fence(CLK_GLOBAL_MEM_FENCE);
    if (flags & IMAGE_FENCE)
        gen_fence(IMAGE_FENCE);
}

OVERLOAD void read_mem_fence(cl_mem_fence_flags flags)
{
    mem_fence(flags);
}

OVERLOAD void write_mem_fence(cl_mem_fence_flags flags)
{
    mem_fence(flags);
}

OVERLOAD void barrier(cl_mem_fence_flags flags)
{
    mem_fence(flags);
    gen_barrier();
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags)
{
    barrier(flags);
}
