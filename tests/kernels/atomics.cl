// Each operation has a cell of its own, whose last value does not depend on the order.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define UPDATE(op, space, T, cells)                                                                \
    op##_add(cells, x); op##_sub(cells + 1, x); op##_dec(cells + 2); op##_xor(cells + 3, x);       \
    op##_and(cells + 4, ~((T)1 << x % 17)); op##_or(cells + 5, x & x >> 9 & x >> 3 & 0x7777);      \
    op##_min(cells + 6, x); op##_max(cells + 7, x);                                                \
    op##_min((space u##T *)cells + 8, (u##T)x); op##_max((space u##T *)cells + 9, (u##T)x);        \
    op##_add(cells + 10, op##_inc(cells + 11) & 0xFFFF);                                           \
    op##_add(cells + 12, 3); /* the same in all lanes, but each must count */                      \
    op##_xor(cells + 13, op##_xchg(cells + 14, 77));                                               \
    if (x & 1)                                                                                     \
        for (T old = 0, seen; (seen = op##_cmpxchg(cells + 15, old, old ^ x)) != old;)             \
            old = seen;

#define KERNEL(name, op, T)                                                                        \
    kernel void name(global T *in, global T *cells, global T *out)                                 \
    {                                                                                              \
        local T shared[16];                                                                        \
        uint id = get_local_id(0);                                                                 \
        T x = in[get_global_id(0)];                                                                \
        if (id < 16)                                                                               \
            shared[id] = in[id];                                                                   \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        UPDATE(op, global, T, cells)                                                               \
        UPDATE(op, local, T, shared)                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (id < 16)                                                                               \
            out[16 * get_group_id(0) + id] = shared[id];                                           \
    }

// launch: ints global=70 local=35 int[70]:random int[16]:random int[32]
KERNEL(ints, atomic, int)
// launch: older_names global=70 local=35 int[70]:random int[16]:random int[32]
KERNEL(older_names, atom, int)
// launch: longs global=70 local=35 long[70]:random long[16]:random long[32]
KERNEL(longs, atom, long)
