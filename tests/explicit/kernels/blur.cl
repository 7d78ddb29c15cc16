// launch: blur global=8,4 local=4,2 image2d(RGBA,UNSIGNED_INT8,48,24) \
//     image2d(RGBA,UNSIGNED_INT8,48,24):random
kernel void blur(write_only image2d_t out, read_only image2d_t in)
{
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    for (int i = 0; i < 36; i++) {
        int2 at = (int2)(get_global_id(0) * 6 + i % 6, get_global_id(1) * 6 + i / 6);
        uint4 total = 4;
        for (int j = 0; j < 9; j++)
            total += read_imageui(in, edge, at + (int2)(j % 3 - 1, j / 3 - 1));
        write_imageui(out, at, total / 9);
    }
}
