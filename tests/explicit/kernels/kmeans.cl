// launch: kmeans global=8 local=4 uint[1024] uint[1024]:random uint[64]:random uint:40 uint:4
kernel void kmeans(global uchar4 *out, global uchar4 *pixels, global uchar4 *centres, uint count,
                   uint blocks)
{
    for (uint i = get_global_id(0) * blocks * 32; i < (get_global_id(0) + 1) * blocks * 32; i++) {
        int least = INT_MAX;
        for (uint k = 0; k < count; k++) {
            int4 gap = convert_int4(pixels[i]) - convert_int4(centres[k]);
            int distance = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
            if (distance < least) {
                least = distance;
                out[i] = centres[k];
            }
        }
    }
}
