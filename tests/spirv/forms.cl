// What llvm-spirv does not carry over by itself, with stated results.

// launch: signs int[]:256,0,-256,255,-256,-512,-1,-65536 int[3]:9 ==1,0,1
kernel void signs(global int4 *in, global int *out)
{
    out[0] = any(in[0]);
    out[1] = all(in[0]);
    out[2] = all(in[1]);
}

// launch: same_address uint:1 int[3]:9 ==0,1,1
kernel void same_address(uint i, global int *out)
{
    global int *volatile other = out + i;
    out[0] = other == out;
    out[1] = other == out + 1;
    out[2] = other != out + 2;
}

// launch: shared_case global=6 int[6]:ramp ==7,7,20,7,40,7
kernel void shared_case(global int *values)
{
    global int *value = values + get_global_id(0);
    int result = 7;
    switch (*value) {
    case 0:
    case 1:
    case 3: break;
    case 2: result = atomic_add(value, 1) * 10; break;
    case 4: result = atomic_sub(value, 1) * 10; break;
    default: result = atomic_or(value, 1) + 2;
    }
    *value = result;
}

// launch: far_dimension global=2 uint:3 ulong[3]:9 ==0,1,1
kernel void far_dimension(uint d, global ulong *out)
{
    out[0] = get_global_id(d);
    out[1] = get_global_size(d);
    out[2] = get_num_groups(d + 1);
}

__attribute__((noinline)) event_t copy_in(local int *to, global int *from, event_t earlier)
{
    return async_work_group_copy(to, from, 2, earlier);
}

// launch: events global=4 local=4 int:2 int[4]:ramp(1,1) ==4,3,2,1
kernel void events(int count, global int *values)
{
    local int copy[4];
    event_t event = async_work_group_copy(copy, values, 1, 0);
    for (int i = 0; i < count; i++)
        event = copy_in(copy + 2 * i, values + 2 * i, event);
    wait_group_events(1, &event);
    barrier(CLK_GLOBAL_MEM_FENCE);
    values[get_global_id(0)] = copy[3 - get_global_id(0)];
}

__attribute__((noinline)) float4 pixel(read_only image2d_t image, sampler_t sampler, int x)
{
    return read_imagef(image, sampler, (int2)(x, 0));
}

// launch: handles image2d(R,FLOAT,2,1):5,7 image2d(R,FLOAT,1,1) sampler(CLAMP,NEAREST) \
//     float[2]:9 ==0,7
kernel void handles(read_only image2d_t image, write_only image2d_t unused, sampler_t border,
                    global float *out)
{
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    out[0] = pixel(image, border, 2).x;
    out[1] = pixel(image, edge, 2).x;
}

// launch: calls_kernel int[3]:9 ==0,1,1
kernel void calls_kernel(global int *out)
{
    same_address(1, out);
}
