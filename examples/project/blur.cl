#include "pixel.h"

kernel void blur(global const float *in, global float *out, int width)
{
    int x = get_global_id(0);
    float left = in[max(x - 1, 0)];
    float right = in[min(x + 1, width - 1)];
    out[x] = to_pixel(0.5F * in[x] + 0.25F * (left + right));
}
