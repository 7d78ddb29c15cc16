// C11's atomics. Each operation has a cell of its own, whose last value does not depend on the
// order. The launches state their results.
// options: -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define KERNEL(T)                                                                                  \
    static void update_##T(atomic_##T *cells, T x)                                                 \
    {                                                                                              \
        atomic_fetch_add(cells, x);                                                                \
        atomic_fetch_sub_explicit(cells + 1, x, memory_order_relaxed);                             \
        atomic_fetch_or_explicit(cells + 2, (T)1 << x % 8, memory_order_acquire);                  \
        atomic_fetch_xor_explicit(cells + 3, x, memory_order_release, memory_scope_work_group);    \
        atomic_fetch_and_explicit(cells + 4, x | 2, memory_order_acq_rel, memory_scope_device);    \
        atomic_fetch_min(cells + 5, x - 5);                                                        \
        atomic_fetch_max((atomic_u##T *)cells + 6, x - 5);                                         \
        atomic_fetch_add(cells + 7, atomic_exchange(cells + 8, 1));                                \
        for (T seen = atomic_load(cells + 9); !atomic_compare_exchange_weak_explicit(              \
                 cells + 9, &seen, seen + 2, memory_order_seq_cst, memory_order_relaxed);)         \
            ;                                                                                      \
        T wrong = -9;                                                                              \
        if (!atomic_compare_exchange_strong(cells + 10, &wrong, 0))                                \
            atomic_store_explicit(cells + 11, wrong + 1, memory_order_release);                    \
    }                                                                                              \
    kernel void T##s(global atomic_##T *cells, global T *of_local, global T *of_either)            \
    {                                                                                              \
        local atomic_##T shared[2][12];                                                            \
        uint id = get_local_id(0);                                                                 \
        if (id < 24)                                                                               \
            atomic_init(&shared[id / 12][id % 12], 3);                                             \
        work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);                          \
        update_##T(cells, id);                                                                     \
        update_##T(shared[0], id);                                                                 \
        atomic_##T *volatile places[] = {shared[1], (global atomic_##T *)of_either + 12};          \
        update_##T(places[id % 2], id);                                                            \
        update_##T(places[id % 2 ^ 1], id);                                                        \
        work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);       \
        if (id < 12) {                                                                             \
            of_local[id] = atomic_load_explicit(&shared[0][id], memory_order_acquire);             \
            of_either[id] = atomic_load(&shared[1][id]);                                           \
        }                                                                                          \
    }

// define: RESULTS ==354,-348,255,24,2,-5,-1,32,1,57,3,4
// launch: ints global=27 local=27 int[12]:3 $RESULTS int[12] $RESULTS int[24]:3 $RESULTS
KERNEL(int)
// launch: longs global=27 local=27 long[12]:3 $RESULTS long[12] $RESULTS long[24]:3 $RESULTS
KERNEL(long)

// launch: floats float[]:1.5,2.5,0,0 ==-1,4,1.5,2.5
kernel void floats(global atomic_float *cells)
{
    float expected = atomic_load(cells + 1);
    atomic_store(cells + 2, atomic_exchange(cells, -1.0f));
    if (atomic_compare_exchange_strong(cells + 1, &expected, 4.0f))
        atomic_store(cells + 3, expected);
}

// The work-item that arrives last sees what all others wrote, and only one is first.
// launch: arrivals global=96 local=32 int[2] ==96,1 int[96] ==ramp int[2] ==4560,1
kernel void arrivals(global atomic_int *state, volatile global int *written, global int *out)
{
    global atomic_flag *flag = (global atomic_flag *)(state + 1);
    written[get_global_id(0)] = get_global_id(0);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    if (!atomic_flag_test_and_set(flag))
        atomic_inc(out + 1);
    if (atomic_fetch_add_explicit(state, 1, memory_order_acq_rel) < 95)
        return;
    for (int i = 0; i < 96; i++)
        out[0] += written[i];
    atomic_flag_clear(flag);
    out[1] += atomic_flag_test_and_set_explicit(flag, memory_order_relaxed, memory_scope_device);
}
