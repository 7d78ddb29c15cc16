/* Every kind of image and sampler. Some images span several tiles. Coordinates are multiples of
 * 1/256 of a texel, so no filter has to round them. */
// define: items global=64 local=32
// define: places float4[64]:ramp(-3.01171875,0.171875)
// define: reads $items $places int4[64]:random(-2,5) float4[256] int4[256]
// define: filters $items abs=1e-6 $places float4[64]:ramp(-1.50537109375,0.013671875) \
//     float4[192]
// define: writes $items uint4[64]:random(0,300) ulong[5]
//
// data: floats=image1d(RGBA,FLOAT,16):random
// data: integers=image1d(RGBA,SIGNED_INT16,16):random
// launch: read_1d floats integers sampler(CLAMP,NEAREST) $reads
// launch: read_1d floats integers sampler(CLAMP_TO_EDGE,NEAREST) $reads
// launch: filter_1d floats sampler(CLAMP,LINEAR) $filters
// launch: write_1d image1d(RGBA,UNSIGNED_INT8,16) $writes
//
// data: floats=image1d_array(RGBA,FLOAT,16,3):random
// data: integers=image1d_array(RGBA,SIGNED_INT16,16,3):random
// launch: read_1d_array floats integers sampler(CLAMP,NEAREST) $reads
// launch: read_1d_array floats integers sampler(CLAMP_TO_EDGE,NEAREST) $reads
// launch: filter_1d_array floats sampler(CLAMP,LINEAR) $filters
// launch: write_1d_array image1d_array(RGBA,UNSIGNED_INT8,16,3) $writes
//
// data: floats=image2d(RGBA,FLOAT,16,64):random
// data: integers=image2d(RGBA,SIGNED_INT16,16,64):random
// launch: read_2d floats integers sampler(CLAMP,NEAREST) $reads
// launch: read_2d floats integers sampler(CLAMP_TO_EDGE,NEAREST) $reads
// launch: filter_2d floats sampler(CLAMP,LINEAR) $filters
// launch: write_2d image2d(RGBA,UNSIGNED_INT8,16,64) $writes
//
// data: floats=image2d_array(RGBA,FLOAT,16,8,5):random
// data: integers=image2d_array(RGBA,SIGNED_INT16,16,8,5):random
// launch: read_2d_array floats integers sampler(CLAMP,NEAREST) $reads
// launch: read_2d_array floats integers sampler(CLAMP_TO_EDGE,NEAREST) $reads
// launch: filter_2d_array floats sampler(CLAMP,LINEAR) $filters
// launch: write_2d_array image2d_array(RGBA,UNSIGNED_INT8,16,8,5) $writes
//
// data: floats=image3d(RGBA,FLOAT,16,8,32):random
// data: integers=image3d(RGBA,SIGNED_INT16,16,8,32):random
// launch: read_3d floats integers sampler(CLAMP,NEAREST) $reads
// launch: read_3d floats integers sampler(CLAMP_TO_EDGE,NEAREST) $reads
// launch: filter_3d floats sampler(CLAMP,LINEAR) $filters
// launch: write_3d image3d(RGBA,UNSIGNED_INT8,16,8,32) $writes
//
// data: from=image1d_buffer(RGBA,UNORM_INT16,300):random
// launch: texels $items from image1d_buffer(RGBA,FLOAT,300)
// launch: snap image2d(RGBA,FLOAT,2,2):5 sampler(CLAMP,NEAREST) float2:-0.001,0 float4[2]:1

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define ITEM get_global_id(0)

constant sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t mirror =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

/* PoCL scales a layer like a normalized coordinate, so those samplers stay in the first. */
static float4 in_first_layer(float4 place, int axis)
{
    return select(place, 0, (int4)(0, 1, 2, 3) == axis);
}

/* `axes` picks the coordinates, and `layer` one of them or none; `where` gives each work-item a
 * texel of its own. */
#define SHAPE(shape, axes, layer, where, height, layers) \
kernel void read_##shape(read_only image##shape##_t floats, read_only image##shape##_t integers, sampler_t sampler, global float4 *places, global int4 *texels, global float4 *reals, global int4 *wholes) \
{ \
    float4 place = places[ITEM]; \
    int4 texel = texels[ITEM], inside = clamp(texel, 0, 2); \
    reals += 4 * ITEM; \
    wholes += 4 * ITEM; \
    reals[0] = read_imagef(floats, sampler, place.axes); \
    reals[1] = read_imagef(floats, sampler, texel.axes); \
    reals[2] = read_imagef(floats, inside.axes); \
    reals[3] = read_imagef(floats, clamped, place.axes); \
    wholes[0] = read_imagei(integers, sampler, place.axes); \
    wholes[1] = read_imagei(integers, sampler, texel.axes); \
    wholes[2] = read_imagei(integers, inside.axes); \
    wholes[3] = read_imagei(integers, mirror, in_first_layer(place / 8, layer).axes); \
} \
\
kernel void filter_##shape(read_only image##shape##_t image, sampler_t sampler, global float4 *places, global float4 *fractions, global float4 *out) \
{ \
    out += 3 * ITEM; \
    out[0] = read_imagef(image, sampler, places[ITEM].axes); \
    out[1] = read_imagef(image, repeat, in_first_layer(fractions[ITEM], layer).axes); \
    out[2] = read_imagef(image, mirror, in_first_layer(fractions[ITEM], layer).axes); \
} \
\
kernel void write_##shape(write_only image##shape##_t image, global uint4 *in, global ulong *facts) \
{ \
    int i = ITEM; \
    if (i < 16 * min(height * layers, 4)) \
        write_imageui(image, where, in[i]); \
    if (i) \
        return; \
    facts[0] = get_image_width(image); \
    facts[1] = height; \
    facts[2] = layers; \
    facts[3] = get_image_channel_order(image); \
    facts[4] = get_image_channel_data_type(image); \
}

#define HEIGHT get_image_height(image)
#define LAYERS (int)get_image_array_size(image)

SHAPE(1d, x, 3, i, 1, 1)
SHAPE(1d_array, xy, 1, (int2)(i % 16, i / 16), 1, LAYERS)
SHAPE(2d, xy, 3, (int2)(i % 16, i), HEIGHT, 1)
SHAPE(2d_array, xyzw, 2, (int4)(i % 16, i / 8, i % 5, 0), HEIGHT, LAYERS)
SHAPE(3d, xyzw, 3, (int4)(i % 16, i / 8, i % 31, 0), HEIGHT, get_image_depth(image))

kernel void texels(read_only image1d_buffer_t from, write_only image1d_buffer_t to)
{
    write_imagef(to, 299 - (int)ITEM, rint(read_imagef(from, 4 * (int)ITEM) * 65535));
}

/* Just left of the image is the border. */
kernel void snap(read_only image2d_t image, sampler_t sampler, float2 place, global float4 *out)
{
    out[0] = read_imagef(image, sampler, place);
    out[1] = read_imagef(image, clamped, place.yx);
}
