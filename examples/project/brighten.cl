#include "pixel.h"

kernel void brighten(global float *pixels, float gain)
{
    size_t i = get_global_id(0);
    pixels[i] = to_pixel(pixels[i] * gain);
}
