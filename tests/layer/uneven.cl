// Work-groups that do not divide the global size.
// options: -cl-std=CL3.0

// launch: sizes global=21 local=8 offset=3 uint[420]
// launch: sizes global=7,5 local=4,2 offset=1,2 uint[700]
// launch: sizes global=3,5,3 local=2,3,2 uint[900]
// launch: sizes global=3 local=16 uint[60]
kernel void sizes(global uint *out)
{
    out += 20 * get_global_linear_id();
    for (uint d = 0; d < 3; d++) {
        *out++ = get_global_id(d);
        *out++ = get_local_id(d);
        *out++ = get_group_id(d);
        *out++ = get_local_size(d);
        *out++ = get_enqueued_local_size(d);
        *out++ = get_num_groups(d);
    }
    *out++ = get_local_linear_id();
    *out = get_global_size(0);
}

// launch: reverse global=70 local=32 int[70]:ramp
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void reverse(global int *values)
{
    local int copy[32];
    size_t size = get_local_size(0);
    event_t event = async_work_group_copy(copy, values + 32 * get_group_id(0), size, 0);
    wait_group_events(1, &event);
    barrier(CLK_GLOBAL_MEM_FENCE);
    values[get_global_id(0)] = copy[size - 1 - get_local_id(0)];
}
