// What OpenCL C 2.0 added, with stated results.

global int counter = 5;
global int *global counter_address = &counter;

// launch: variables int[1] ==6
// launch: variables int[1] ==7
kernel void variables(global int *out)
{
    *out = ++*counter_address;
}

int describe(int *pointer)
{
    return *pointer + (to_global(pointer) ? 100 : to_local(pointer) ? 200 : 300);
}

// launch: spaces global=3 local=3 int[3]:1 ==101,202,303
kernel void spaces(global int *values)
{
    local int shared;
    int own = 3, i = get_global_id(0);
    shared = 2;
    values[i] = describe(i == 0 ? (int *)values : i == 1 ? (int *)&shared : (int *)&own);
}

// launch: atomics global=32 local=16 int[4] ==32,1,7,32 uint[1] ==0xffffffff float[2]:2.5,0 ==2.5
kernel void atomics(global atomic_int *ints, global atomic_uint *most, global atomic_float *reals)
{
    int expected = 0;
    atomic_fetch_add(ints, 1);
    if (atomic_compare_exchange_strong(ints + 2, &expected, 7))
        atomic_fetch_add_explicit(ints + 1, 1, memory_order_relaxed, memory_scope_device);
    atomic_fetch_max(most, (uint)(get_global_id(0) - 5));
    atomic_store(reals + 1, atomic_load(reals));
    atomic_inc((volatile global int *)ints + 3);
}

// Only one sub-group comes to the barrier, which must not wait for the other.
// launch: groups global=16 local=16 int[16]:ramp ==120
kernel __attribute__((intel_reqd_sub_group_size(8))) void groups(global int *values)
{
    int value = values[get_global_id(0)];
    if (get_sub_group_id())
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    values[get_global_id(0)] = work_group_reduce_add(value);
}
