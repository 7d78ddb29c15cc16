// Images, sub-groups, local memory and program-scope data, in little code.
// options: -cl-std=CL3.0
constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant struct {
    short weight;
    float scale;
} table[] = {{1, 0.5f}, {-3, 2}};

kernel void objects(read_only image2d_t from, write_only image2d_t to, sampler_t given,
                    local float *shared, int4 shift)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 color = read_imagef(from, nearest, at + shift.xy) + read_imagef(from, given, (float2)0);
    shared[get_local_id(0)] = color.x * table[at.x & 1].scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    color.y = sub_group_reduce_add(shared[table[at.y & 1].weight & 7]);
    switch (get_image_width(to)) {
    case 1: color.z = sqrt(color.w); break;
    case 5: color.z = sub_group_broadcast(color.w, 1); break;
    default: color.z = convert_uchar_sat(color.x);
    }
    write_imagef(to, at, color);
}
