/* The words for images and samplers. */
#include "tools/launch/launch.h"

#include <string.h>

/* One of OpenCL's constants, without its prefix. */
typedef struct {
    const char *name;
    cl_uint code;
    unsigned count;     /* of an image's sizes, or of an order's channels */
    const char *type;   /* of a channel */
    cl_mem_flags flags; /* of an order that kernels cannot write */
} Constant;

#define NAMED(prefix, constant) .name = #constant, .code = prefix##constant

static const Constant shapes[] = {
    {"image1d", CL_MEM_OBJECT_IMAGE1D, .count = 1},
    {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, .count = 1},
    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, .count = 2},
    {"image2d", CL_MEM_OBJECT_IMAGE2D, .count = 2},
    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, .count = 3},
    {"image3d", CL_MEM_OBJECT_IMAGE3D, .count = 3},
    {0},
};

static const Constant orders[] = {
    {NAMED(CL_, R), 1},
    {NAMED(CL_, A), 1},
    {NAMED(CL_, INTENSITY), 1, .flags = CL_MEM_READ_ONLY},
    {NAMED(CL_, LUMINANCE), 1, .flags = CL_MEM_READ_ONLY},
    {NAMED(CL_, DEPTH), 1},
    {NAMED(CL_, RG), 2},
    {NAMED(CL_, RGBA), 4},
    {NAMED(CL_, BGRA), 4},
    {NAMED(CL_, sRGBA), 4, .flags = CL_MEM_READ_ONLY},
    {NAMED(CL_, sBGRA), 4, .flags = CL_MEM_READ_ONLY},
    {0},
};

static const Constant channel_types[] = {
    {NAMED(CL_, UNORM_INT8), .type = "uchar"},
    {NAMED(CL_, UNORM_INT16), .type = "ushort"},
    {NAMED(CL_, SNORM_INT8), .type = "char"},
    {NAMED(CL_, SNORM_INT16), .type = "short"},
    {NAMED(CL_, UNSIGNED_INT8), .type = "uchar"},
    {NAMED(CL_, UNSIGNED_INT16), .type = "ushort"},
    {NAMED(CL_, UNSIGNED_INT32), .type = "uint"},
    {NAMED(CL_, SIGNED_INT8), .type = "char"},
    {NAMED(CL_, SIGNED_INT16), .type = "short"},
    {NAMED(CL_, SIGNED_INT32), .type = "int"},
    {NAMED(CL_, HALF_FLOAT), .type = "half"},
    {NAMED(CL_, FLOAT), .type = "float"},
    {0},
};

static const Constant addressing_modes[] = {
    {NAMED(CL_ADDRESS_, NONE)},
    {NAMED(CL_ADDRESS_, CLAMP)},
    {NAMED(CL_ADDRESS_, CLAMP_TO_EDGE)},
    {NAMED(CL_ADDRESS_, REPEAT)},
    {NAMED(CL_ADDRESS_, MIRRORED_REPEAT)},
    {0},
};

static const Constant filters[] = {{NAMED(CL_FILTER_, NEAREST)}, {NAMED(CL_FILTER_, LINEAR)}, {0}};

static const Constant scales[] = {
    {.name = "UNNORMALIZED", CL_FALSE}, {.name = "NORMALIZED", CL_TRUE}, {0}};

static const Constant *find_constant(const Constant *table, const char *name, const char *what)
{
    for (; table->name; table++)
        if (!strcmp(table->name, name))
            return table;
    fail_usage("'%s' is not %s", name, what);
}

Sampler parse_sampler(const char *word)
{
    Words words = split(word, "(,)");
    return (Sampler){
        find_constant(addressing_modes, parameter(&words, 1, ""), "an addressing mode")->code,
        find_constant(filters, parameter(&words, 2, ""), "a filter")->code,
        find_constant(scales, parameter(&words, 3, scales[0].name), "NORMALIZED")->code,
    };
}

Value *parse_image(const char *name, char *word, uint64_t *state)
{
    const char *fill = cut(word, ':');
    Words words = split(word, "(,)");
    const Constant *shape = find_constant(shapes, words.items[0], "a kind of image");
    if (words.count != 3 + shape->count)
        fail_usage("'%s' needs a channel order, a channel type and %u sizes", word, shape->count);
    const Constant *order = find_constant(orders, words.items[1], "a channel order");
    const Constant *channel = find_constant(channel_types, words.items[2], "a channel type");
    Image *image = NEW_ARRAY(Image, 1);
    size_t *sizes = image->region, count = order->count;
    for (size_t i = 0; i < DIMENSIONS; i++)
        count *= sizes[i] = parse_integer(parameter(&words, 3 + i, "1"));
    image->flags = order->flags;
    image->format = (cl_image_format){order->code, channel->code};
    image->shape = (cl_image_desc){.image_type = shape->code,
                                   .image_width = sizes[0],
                                   .image_height = sizes[1],
                                   .image_depth = sizes[2],
                                   .image_array_size = sizes[shape->count - 1]};
    Value *value = parse_value(
        name, format_text("%s[%zu]:%s", channel->type, count, fill ? fill : "0"), state);
    value->image = image;
    return value;
}
