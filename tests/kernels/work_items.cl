// launch: ids global=1 ulong[32]
// launch: ids global=99 local=33 offset=7 ulong[3168]
// launch: ids global=10,6 local=5,3 offset=4000000000,2 ulong[1920]
// launch: ids global=6,2,10 local=3,1,5 offset=1,2,3 ulong[3840]
kernel void ids(global ulong *out)
{
    size_t item = 0;
    for (int d = 2; d >= 0; d--)
        item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    out += 32 * item;
    *out++ = get_work_dim();
    *out++ = get_global_id(0) + get_local_id(1) * get_group_id(2);
    *out++ = get_local_id(item % 3);
    for (uint d = 0; d < get_work_dim(); d++) {
        *out++ = get_global_id(d);
        *out++ = get_local_id(d);
        *out++ = get_group_id(d);
        *out++ = get_global_size(d);
        *out++ = get_local_size(d);
        *out++ = get_num_groups(d);
        *out++ = get_global_offset(d);
    }
}

// launch: required_size global=4,6 local=2,3 uint[24]
kernel __attribute__((reqd_work_group_size(2, 3, 1))) void required_size(global uint *out)
{
    out[get_global_id(1) * 4 + get_global_id(0)] = get_local_id(0) + 10 * get_local_id(1);
}

// launch: reduce global=512 local=256 uint[512]:random local[1024] uint[2]
// launch: reduce global=150 local=75 uint[150]:random local[300] uint[2]
kernel void reduce(global uint *in, local uint *sums, global uint *out)
{
    uint id = get_local_id(0), size = get_local_size(0);
    sums[id] = in[get_global_id(0)];
    for (uint step = 128; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step && id + step < size)
            sums[id] += sums[id + step];
    }
    if (id == 0)
        out[get_group_id(0)] = sums[0];
}

// Static arrays and arguments share local memory, and must not overlap.
// launch: local_layout global=140 local=70 local[70] local[1120] long[140] long[140]
kernel void local_layout(local uchar *bytes, local long2 *pairs, global long *passed,
                         global long *out)
{
    local short shorts[71];
    local char flag;
    uint id = get_local_id(0), other = 69 - id, base = get_group_id(0) * 70;
    bytes[id] = id + 1;
    pairs[id] = (long2)(-(long)id, (long)id << 40);
    shorts[id] = id * -300;
    passed[base + id] = id * id;
    if (id == 50)
        flag = get_group_id(0) + 3;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    local uchar *either = id & 1 ? bytes : (local uchar *)shorts;
    out[base + id] = either[other] + pairs[other].x + pairs[other].y + shorts[other] * flag +
                     passed[base + other] + (size_t)pairs % 16;
}

// launch: async_copy global=48 local=24 int[200]:random int[100]
kernel void async_copy(global int *in, global int *out)
{
    local int tile[50];
    event_t event = async_work_group_strided_copy(tile, in + 100 * get_group_id(0), 50, 2, 0);
    wait_group_events(1, &event);
    event = async_work_group_copy(out + 50 * get_group_id(0), tile, 50, 0);
    wait_group_events(1, &event);
}
