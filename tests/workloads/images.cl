// Samplers and typed writes.

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// define: PICTURES global=32,16 local=16,4 image2d(RGBA,FLOAT,32,16):random(0,1) \
//     image2d(RGBA,FLOAT,32,16)
// launch: edges $PICTURES abs=1e-5
kernel void edges(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 across = 0, down = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            float4 pixel = read_imagef(in, nearest, at + (int2)(x, y));
            across += pixel * (float)(x * (2 - y * y));
            down += pixel * (float)(y * (2 - x * x));
        }
    write_imagef(out, at, sqrt(across * across + down * down));
}

// launch: bilateral $PICTURES int:2 float:8 abs=1e-5
kernel void bilateral(read_only image2d_t in, write_only image2d_t out, int radius, float sharpness)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 centre = read_imagef(in, nearest, at), sum = 0;
    float total = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++) {
            float4 pixel = read_imagef(in, nearest, at + (int2)(x, y)), d = pixel - centre;
            float weight = exp(-sharpness * dot(d, d) - 0.1f * (x * x + y * y));
            sum += weight * pixel, total += weight;
        }
    write_imagef(out, at, sum / total);
}

// launch: tone_map $PICTURES float:1.5 float:0.45 abs=1e-5
kernel void tone_map(read_only image2d_t in, write_only image2d_t out, float exposure, float gamma)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 pixel = read_imagef(in, nearest, at);
    float3 colour = exposure * pixel.xyz;
    colour /= 1 + dot(colour, (float3)(0.2126f, 0.7152f, 0.0722f));
    write_imagef(out, at, (float4)(pow(clamp(colour, 0.0f, 1.0f), gamma), pixel.w));
}

// A sampler's weights have only eight bits.
// launch: warp $PICTURES sampler(CLAMP_TO_EDGE,LINEAR) float4:0.8,0.25,-0.25,0.8 abs=1e-2
kernel void warp(read_only image2d_t in, write_only image2d_t out, sampler_t linear, float4 matrix)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = 0.5f * convert_float2(get_image_dim(in)), d = convert_float2(at) - centre;
    float2 from = centre + (float2)(dot(matrix.xy, d), dot(matrix.zw, d));
    write_imagef(out, at, read_imagef(in, linear, from));
}
