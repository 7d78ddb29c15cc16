/* Images. prep passes each image and sampler as a handle; enumerations with the names that clang
 * mangles them by give these functions the right symbols. */
#include "gen.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

uint gen_image_info(uint handle, uint fact) GEN_PURE("image_info.iii");
uint4 gen_sample(uint image, uint sampler, float u, float v, float r) __asm("gen.sample.x4iiifff");
uint4 gen_image_load(uint image, int x, int y, int z) __asm("gen.image_load.x4iiiii");
void gen_image_store(uint image, int x, int y, int z, uint r, uint g, uint b,
                     uint a) __asm("gen.image_store.viiiiiiii");

/* As lib/ir/gen.h has them. */
enum { WIDTH, HEIGHT, DEPTH, LAYERS, DATA_TYPE, ORDER, SNAPS, NORMALIZED, ADDRESSING };
enum { INLINE_SAMPLER = 1 << 16 };

enum { ADDRESS_BITS = 0xE, RUNTIME_ADDRESS_BITS = 7, RUNTIME_CLAMP = 1, RUNTIME_CLAMP_TO_EDGE = 2 };
enum { NO_LAYER = 3 };

typedef enum ocl_sampler { ANY_SAMPLER } Sampler;

static bool addresses_by(Sampler sampler, uint flag, uint runtime_code)
{
    return sampler & INLINE_SAMPLER
               ? (sampler & ADDRESS_BITS) == flag
               : (gen_image_info(sampler, ADDRESSING) & RUNTIME_ADDRESS_BITS) == runtime_code;
}

static bool has_border(Sampler sampler)
{
    return addresses_by(sampler, CLK_ADDRESS_CLAMP, RUNTIME_CLAMP);
}

static bool has_edge(Sampler sampler)
{
    return addresses_by(sampler, CLK_ADDRESS_CLAMP_TO_EDGE, RUNTIME_CLAMP_TO_EDGE);
}

static bool is_normalized(Sampler sampler)
{
    return sampler & INLINE_SAMPLER ? sampler & CLK_NORMALIZED_COORDS_TRUE
                                    : gen_image_info(sampler, NORMALIZED);
}

static bool snaps(Sampler sampler)
{
    return sampler & INLINE_SAMPLER ? has_border(sampler) && !(sampler & CLK_FILTER_LINEAR)
                                    : gen_image_info(sampler, SNAPS);
}

/* `layer` is the axis that picks one of an array. Axes that the image lacks are ignored. */
static int3 is_layer(int layer)
{
    return (int3)(0, 1, 2) == layer;
}

static uint4 sample(uint image, Sampler sampler, float3 at)
{
    return gen_sample(image, sampler, at.x, at.y, at.z);
}

static uint4 load(uint image, int3 at)
{
    return gen_image_load(image, at.x, at.y, at.z);
}

/* Unlike a sample, a load does not clamp its layer. */
static uint4 load_within_layers(uint image, int3 at, int layer)
{
    int last = layer == NO_LAYER ? 0 : gen_image_info(image, LAYERS) - 1;
    int3 clamped = __builtin_elementwise_max(__builtin_elementwise_min(at, (int3)last), (int3)0);
    return load(image, is_layer(layer) ? clamped : at);
}

/* The sampler's fixed point would round a tiny negative coordinate into the first texel. */
static uint4 sample_reals(uint image, Sampler sampler, float3 at, int layer)
{
    return sample(image, sampler, (at < 0) & ~is_layer(layer) & (int3)-snaps(sampler) ? -1 : at);
}

static uint4 sample_reals_at_texel(uint image, Sampler sampler, int3 at, int layer)
{
    if (sampler & INLINE_SAMPLER && !has_edge(sampler))
        return load_within_layers(image, at, layer);
    return sample(image, sampler, __builtin_convertvector(at, float3));
}

/* The sampler's border colour is for floats, but a load gives the right one for any format. */
static uint4 sample_integers(uint image, Sampler sampler, float3 at, int layer)
{
    if (!has_border(sampler))
        return sample(image, sampler, at);
    float3 size = (float3)(gen_image_info(image, WIDTH), gen_image_info(image, HEIGHT),
                           gen_image_info(image, DEPTH));
    float3 texel = __builtin_elementwise_floor(is_normalized(sampler) ? at * size : at);
    texel = is_layer(layer) ? __builtin_elementwise_roundeven(at) : texel;
    return load_within_layers(image, convert_int3_sat(texel), layer);
}

static uint4 sample_integers_at_texel(uint image, Sampler sampler, int3 at, int layer)
{
    return has_edge(sampler) ? sample(image, sampler, __builtin_convertvector(at, float3))
                             : load_within_layers(image, at, layer);
}

static void store(uint image, int3 at, uint4 texel)
{
    gen_image_store(image, at.x, at.y, at.z, texel.x, texel.y, texel.z, texel.w);
}

/* A coordinate of one, two or four elements as three. */
#define AXES(T, at) (T##3)(at, 0, 0)
#define AXES2(T, at) (T##3)(at, 0)
#define AXES4(T, at) at.xyz

#define AS_HALF4(texel) __builtin_convertvector(as_float4(texel), half4)
#define AS_DEPTH(texel) as_float((texel).x)
#define FROM_HALF4(color) as_uint4(__builtin_convertvector(color, float4))
#define FROM_DEPTH(depth) (uint4)(as_uint(depth), 0, 0, 0)

#define SAMPLED(Image, n, layer, T, suffix, as, kind)                                              \
    OVERLOAD T read_image##suffix(Image image, Sampler sampler, float##n at)                       \
    { return as(sample_##kind(image, sampler, AXES##n(float, at), layer)); }                       \
    OVERLOAD T read_image##suffix(Image image, Sampler sampler, int##n at)                         \
    { return as(sample_##kind##_at_texel(image, sampler, AXES##n(int, at), layer)); }
#define UNSAMPLED(Image, n, layer, T, suffix, as, kind)
#define LOADED(Image, n, T, suffix, as)                                                            \
    OVERLOAD T read_image##suffix(Image image, int##n at) { return as(load(image, AXES##n(int, at))); }
#define STORED(Image, n, T, suffix, from)                                                          \
    OVERLOAD void write_image##suffix(Image image, int##n at, T color)                             \
    { store(image, AXES##n(int, at), from(color)); }

#define TEXELS(shape, n, layer, SAMPLING, T, suffix, as, from, kind)                               \
    SAMPLING(shape##_ro, n, layer, T, suffix, as, kind)                                            \
    LOADED(shape##_ro, n, T, suffix, as) LOADED(shape##_rw, n, T, suffix, as)                      \
    STORED(shape##_wo, n, T, suffix, from) STORED(shape##_rw, n, T, suffix, from)
#define COLORS(...)                                                                                \
    TEXELS(__VA_ARGS__, float4, f, as_float4, as_uint4, reals)                                     \
    TEXELS(__VA_ARGS__, half4, h, AS_HALF4, FROM_HALF4, reals)                                     \
    TEXELS(__VA_ARGS__, int4, i, as_int4, as_uint4, integers)                                      \
    TEXELS(__VA_ARGS__, uint4, ui, as_uint4, as_uint4, integers)
#define DEPTHS(...) TEXELS(__VA_ARGS__, float, f, AS_DEPTH, FROM_DEPTH, reals)

#define FACT(Image, T, name, fact)                                                                 \
    OVERLOAD T get_image_##name(Image image) { return gen_image_info(image, fact); }
#define LINE(Image)                                                                                \
    FACT(Image, int, width, WIDTH) FACT(Image, int, channel_data_type, DATA_TYPE)                  \
    FACT(Image, int, channel_order, ORDER)
#define PLANE(Image)                                                                               \
    LINE(Image) FACT(Image, int, height, HEIGHT)                                                   \
    OVERLOAD int2 get_image_dim(Image image)                                                       \
    { return (int2)(get_image_width(image), get_image_height(image)); }
#define SPACE(Image)                                                                               \
    LINE(Image) FACT(Image, int, height, HEIGHT) FACT(Image, int, depth, DEPTH)                    \
    OVERLOAD int4 get_image_dim(Image image)                                                       \
    { return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0); }
#define LINES(Image) LINE(Image) FACT(Image, size_t, array_size, LAYERS)
#define PLANES(Image) PLANE(Image) FACT(Image, size_t, array_size, LAYERS)

#define HANDLE(Image, FACTS) typedef enum ocl_##Image { ANY_##Image } Image; FACTS(Image)
#define SHAPE(shape, FACTS, CONTENT, ...)                                                          \
    HANDLE(shape##_ro, FACTS) HANDLE(shape##_wo, FACTS) HANDLE(shape##_rw, FACTS)                  \
    CONTENT(shape, __VA_ARGS__)

SHAPE(image1d, LINE, COLORS, , NO_LAYER, SAMPLED)
SHAPE(image1d_buffer, LINE, COLORS, , NO_LAYER, UNSAMPLED)
SHAPE(image1d_array, LINES, COLORS, 2, 1, SAMPLED)
SHAPE(image2d, PLANE, COLORS, 2, NO_LAYER, SAMPLED)
SHAPE(image2d_depth, PLANE, DEPTHS, 2, NO_LAYER, SAMPLED)
SHAPE(image2d_array, PLANES, COLORS, 4, 2, SAMPLED)
SHAPE(image2d_array_depth, PLANES, DEPTHS, 4, 2, SAMPLED)
SHAPE(image3d, SPACE, COLORS, 4, NO_LAYER, SAMPLED)
