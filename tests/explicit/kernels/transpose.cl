// launch: transpose global=8,4 local=4,2 float[8192] float[8192]:ramp uint:128 uint:64
kernel void transpose(global float *out, global float *in, uint width, uint height)
{
    for (uint y = get_global_id(1) * 16; y < get_global_id(1) * 16 + 16; y++)
        for (uint x = get_global_id(0) * 16; x < get_global_id(0) * 16 + 16; x++)
            out[x * height + y] = in[y * width + x];
}
