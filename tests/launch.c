/* An ordinary OpenCL client for the tests. It builds a program, launches the kernels that short
 * lines describe, and prints the buffers that each launch changed:
 *
 *     // launch: saxpy global=64 local=16 float:2 float[64]:ramp float[64]:random(0,9)
 *
 * docs/testing.md has the whole syntax. */
#include "lib/file.h"

#include <CL/cl.h>
#include <float.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DIMENSIONS = 3, ROW_LENGTH = 8, MAX_PLATFORMS = 16 };

static const char usage[] =
    "usage: launch [--options OPTIONS] [--script FILE] [--only KERNEL] PROGRAM [LAUNCH...]\n"
    "PROGRAM is OpenCL C or a device binary. Without a LAUNCH, those of FILE or PROGRAM run.";

typedef enum { SIGNED, UNSIGNED, FLOATING } Kind;

typedef struct {
    const char *name;
    Kind kind;
    size_t size;
} Type;

static const Type types[] = {
    {"char", SIGNED, 1},   {"uchar", UNSIGNED, 1}, {"short", SIGNED, 2},    {"ushort", UNSIGNED, 2},
    {"int", SIGNED, 4},    {"uint", UNSIGNED, 4},  {"long", SIGNED, 8},     {"ulong", UNSIGNED, 8},
    {"half", FLOATING, 2}, {"float", FLOATING, 4}, {"double", FLOATING, 8},
};

typedef struct {
    cl_image_format format;
    cl_image_desc shape;
    cl_mem_flags flags;
    size_t region[DIMENSIONS];
} Image;

/* Scalars of one type. The bytes of a buffer, which may be an image, are what the device held after
 * the last launch. */
typedef struct {
    const char *name;
    const Type *type;
    size_t count;
    uint8_t *bytes;
    bool is_buffer;
    const Image *image;
    cl_mem memory;
} Value;

typedef struct {
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_bool is_normalized;
} Sampler;

typedef struct {
    Value *value; /* NULL for a sampler, local memory and a null pointer */
    Sampler sampler;
    size_t local_bytes;   /* of local memory */
    size_t origin;        /* of a sub-buffer */
    const char *expected; /* a fill that the buffer must equal afterwards */
} Argument;

typedef LIST(char *) Words;

typedef struct {
    const char *kernel;
    cl_uint dimensions;
    size_t global[DIMENSIONS], local[DIMENSIONS], offset[DIMENSIONS];
    char *changes;
    Words tolerances;
    LIST(Argument) arguments;
} Launch;

typedef struct {
    const char *name, *text;
} Macro;

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
} cl;

static LIST(Value *) named_values;
static LIST(Macro) macros;

/* Text */

/* The rest of `text` after `prefix`, or NULL. */
static char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : (char *)text + strlen(prefix);
}

/* Ends `text` at the first `separator` and returns what follows, or NULL. */
static char *cut(char *text, char separator)
{
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = '\0';
    return rest;
}

static Words split(const char *text, const char *separators)
{
    Words words = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        PUSH(words, format_text("%.*s", (int)length, text));
        text += length;
    }
    return words;
}

static void check_number(const char *text, const char *end)
{
    if (end == text || *end)
        fail_usage("'%s' is not a number", text);
}

static uint64_t parse_integer(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 0);
    check_number(text, end);
    return number;
}

static double parse_real(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    check_number(text, end);
    return number;
}

/* Scalars */

typedef union {
    uint64_t bits;
    _Float16 half;
    float single;
    double real;
} Scalar;

static void put_integer(Value *value, size_t i, uint64_t number)
{
    memcpy(value->bytes + i * value->type->size, &number, value->type->size);
}

static void put_real(Value *value, size_t i, double number)
{
    const Scalar by_size[] = {
        [2] = {.half = number}, [4] = {.single = number}, [8] = {.real = number}};
    size_t size = value->type->size;
    memcpy(value->bytes + i * size, &by_size[size], size);
}

/* The text tells all values apart, except that every NaN is alike. */
static char *scalar_text(const Value *value, size_t i)
{
    Scalar scalar = {0};
    size_t size = value->type->size;
    memcpy(&scalar, value->bytes + i * size, size);
    if (value->type->kind == UNSIGNED)
        return format_text("%" PRIu64, scalar.bits);
    if (value->type->kind == SIGNED) {
        size_t unused = 64 - 8 * size;
        return format_text("%" PRId64, (int64_t)(scalar.bits << unused) >> unused);
    }
    double real = size == 2 ? scalar.half : size == 4 ? scalar.single : scalar.real;
    return format_text("%.*g", size < 8 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                       isnan(real) ? NAN : real);
}

/* Fills */

/* SplitMix64 */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static double next_fraction(uint64_t *state)
{
    return (double)(next_random(state) >> 11) * 0x1p-53;
}

/* A value's numbers depend on its name alone, so editing one launch changes no other. */
static uint64_t seed_of(const char *name)
{
    uint64_t seed = 0;
    for (; *name; name++)
        seed = next_random(&seed) + (unsigned char)*name;
    return seed;
}

static const char *parameter(const Words *parameters, size_t i, const char *otherwise)
{
    return i < parameters->count ? parameters->items[i] : otherwise;
}

static void fill_ramp(Value *value, size_t i, const Words *parameters, uint64_t *state)
{
    (void)state;
    const char *start = parameter(parameters, 0, "0"), *step = parameter(parameters, 1, "1");
    if (value->type->kind == FLOATING)
        put_real(value, i, parse_real(start) + (double)i * parse_real(step));
    else
        put_integer(value, i, parse_integer(start) + i * parse_integer(step));
}

static void fill_random(Value *value, size_t i, const Words *parameters, uint64_t *state)
{
    if (value->type->kind == FLOATING) {
        double low = parse_real(parameter(parameters, 0, "-1"));
        double high = parse_real(parameter(parameters, 1, "1"));
        put_real(value, i, low + (high - low) * next_fraction(state));
        return;
    }
    uint64_t low = parse_integer(parameter(parameters, 0, "0"));
    uint64_t span = parse_integer(parameter(parameters, 1, "-1")) - low + 1;
    uint64_t number = next_random(state);
    put_integer(value, i, low + (span ? number % span : number));
}

/* Half are values at which arithmetic tends to go wrong; the others have every magnitude. */
static void fill_edges(Value *value, size_t i, const Words *parameters, uint64_t *state)
{
    (void)parameters;
    static const double reals[] = {0,      0.5,    1,      1.5,     2.5,     0x1p23,       0x1p31,
                                   0x1p32, 0x1p63, 0x1p64, FLT_MIN, FLT_MAX, FLT_TRUE_MIN, INFINITY,
                                   NAN};
    uint64_t choice = next_random(state), number = next_random(state);
    bool is_special = choice & 1, is_negative = choice & 2;
    choice >>= 2;
    static const double halves[] = {0,      0.5,     1,     1.5,     2.5,      0x1p10,
                                    0x1p15, 0x1p-14, 65504, 0x1p-24, INFINITY, NAN};
    if (value->type->kind == FLOATING && value->type->size == 2) {
        double real = is_special ? halves[choice % COUNT_OF(halves)]
                                 : ldexp(next_fraction(state), (int)(choice % 36) - 20);
        put_real(value, i, is_negative ? -real : real);
        return;
    }
    if (value->type->kind == FLOATING) {
        double real = is_special ? reals[choice % COUNT_OF(reals)]
                                 : ldexp(next_fraction(state), (int)(choice % 80) - 40);
        put_real(value, i, is_negative ? -real : real);
        return;
    }
    size_t bits = 8 * value->type->size;
    uint64_t powers[] = {1, 1ULL << (bits / 2 - 1), 1ULL << bits / 2, 1ULL << (bits - 1)};
    number = is_special ? powers[choice % COUNT_OF(powers)] + number % 3 - 1
                        : number >> (63 - choice % bits);
    put_integer(value, i, is_negative ? -number : number);
}

static void fill_text(Value *value, size_t i, const Words *parameters, uint64_t *state)
{
    (void)state;
    const char *text = parameter(parameters, 0, "");
    put_integer(value, i, i < strlen(text) ? (unsigned char)text[i] : 0);
}

static void fill_list(Value *value, size_t i, const Words *parameters, uint64_t *state)
{
    (void)state;
    const char *text = parameters->items[i % parameters->count];
    if (value->type->kind == FLOATING)
        put_real(value, i, parse_real(text));
    else
        put_integer(value, i, parse_integer(text));
}

typedef void Fill(Value *value, size_t i, const Words *parameters, uint64_t *state);

static const struct {
    const char *name;
    Fill *fill;
} fills[] = {
    {"ramp", fill_ramp}, {"random", fill_random}, {"edges", fill_edges}, {"text", fill_text}};

static void fill_value(Value *value, const char *text, uint64_t *state)
{
    Words parameters = split(text, "(,)");
    if (!parameters.count)
        fail_usage("%s: nothing to fill it with", value->name);
    Fill *fill = fill_list;
    for (size_t i = 0; i < COUNT_OF(fills); i++)
        if (!strcmp(parameters.items[0], fills[i].name))
            fill = fills[i].fill;
    if (fill != fill_list)
        parameters = split(text + strcspn(text, "("), "(,)");
    else if (parameters.count > value->count)
        fail_usage("%s: '%s' is more than it holds", value->name, text);
    value->bytes = allocate(value->count, value->type->size);
    for (size_t i = 0; i < value->count; i++)
        fill(value, i, &parameters, state);
}

/* Values */

static size_t size_of(const Value *value)
{
    return value->count * value->type->size;
}

/* TYPE[WIDTH], then [COUNT] for a buffer or {COUNT} for an array by value, then :FILL. */
static Value *parse_value(const char *name, const char *word, uint64_t *state)
{
    Value *value = NEW_ARRAY(Value, 1);
    value->name = name;
    char *rest = NULL;
    for (value->type = types; !(rest = after(word, value->type->name));)
        if (++value->type == types + COUNT_OF(types))
            fail_usage("'%s' is neither a value nor a known name", word);

    size_t width = MAX(strtoul(rest, NULL, 10), 1);
    rest += strspn(rest, "0123456789");
    value->count = width == 3 ? 4 : width;
    value->is_buffer = *rest == '[';
    const char *fill = strchr(rest, ':') ? strchr(rest, ':') + 1 : "0";
    if (*rest == '[' || *rest == '{') {
        size_t count = strtoul(rest + 1, &rest, 0);
        value->count = count ? count * value->count : split(fill, ",").count;
        if (*rest++ != (value->is_buffer ? ']' : '}'))
            fail_usage("'%s' has a malformed count", word);
    }
    if (*rest && *rest != ':')
        fail_usage("'%s' is malformed at '%s'", word, rest);
    fill_value(value, fill, state);
    return value;
}

/* OFFSET=VALUE, or OFFSET/STRIDE=VALUE for that field of every element. */
static void set_field(Value *value, char *word)
{
    uint64_t state = seed_of(value->name) + seed_of(word);
    const char *text = cut(word, '='), *stride = cut(word, '/');
    if (!text)
        fail_usage("%s: the field at %s has no value", value->name, word);
    size_t offset = parse_integer(word);
    size_t step = stride ? MAX(parse_integer(stride), 1) : size_of(value);
    do {
        Value *field = parse_value(value->name, text, &state);
        if (offset + size_of(field) > size_of(value))
            fail_usage("%s: the field at %zu lies outside it", value->name, offset);
        memcpy(value->bytes + offset, field->bytes, size_of(field));
        offset += step;
    } while (offset < size_of(value));
}

/* Images and samplers */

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

/* sampler(ADDRESSING,FILTER[,NORMALIZED]) */
static Sampler parse_sampler(const char *word)
{
    Words words = split(word, "(,)");
    return (Sampler){
        find_constant(addressing_modes, parameter(&words, 1, ""), "an addressing mode")->code,
        find_constant(filters, parameter(&words, 2, ""), "a filter")->code,
        find_constant(scales, parameter(&words, 3, scales[0].name), "NORMALIZED")->code,
    };
}

/* SHAPE(ORDER,CHANNEL_TYPE,SIZE...), then :FILL. */
static Value *parse_image(const char *name, char *word, uint64_t *state)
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

/* Launch lines */

static Value *find_named(const char *name)
{
    for (size_t i = named_values.count; i--;)
        if (!strcmp(named_values.items[i]->name, name))
            return named_values.items[i];
    return NULL;
}

static Argument parse_argument(char *word, size_t index)
{
    if (!strcmp(word, "null"))
        return (Argument){0};
    if (after(word, "local[") && cut(word, ']'))
        return (Argument){.local_bytes = parse_integer(after(word, "local["))};

    if (after(word, "sampler("))
        return (Argument){.sampler = parse_sampler(word)};

    char *name = format_text("%s", word), *origin = cut(name, '+');
    if (!strchr(word, '=') && find_named(name))
        return (Argument){.value = find_named(name), .origin = origin ? parse_integer(origin) : 0};

    char *definition = cut(word, '=');
    name = definition ? word : format_text("arg%zu", index);
    uint64_t state = seed_of(name);
    char *text = definition ? definition : word;
    Value *value =
        after(text, "image") ? parse_image(name, text, &state) : parse_value(name, text, &state);
    if (definition)
        PUSH(named_values, value);
    return (Argument){.value = value};
}

static cl_uint parse_sizes(const char *text, size_t sizes[DIMENSIONS])
{
    Words words = split(text, ",");
    if (words.count > DIMENSIONS)
        fail_usage("'%s' has too many dimensions", text);
    for (size_t i = 0; i < words.count; i++)
        sizes[i] = parse_integer(words.items[i]);
    return words.count;
}

static Argument *last_with_value(Launch *launch, const char *word)
{
    if (!launch->arguments.count || !LAST(launch->arguments).value)
        fail_usage("'%s' must follow a value or a buffer", word);
    return &LAST(launch->arguments);
}

static void parse_word(Launch *launch, char *word)
{
    char *setting = word + strcspn(word, "=") + 1;
    if (after(word, "global="))
        launch->dimensions = parse_sizes(setting, launch->global);
    else if (after(word, "local="))
        parse_sizes(setting, launch->local);
    else if (after(word, "offset="))
        parse_sizes(setting, launch->offset);
    else if (after(word, "changes="))
        launch->changes = setting;
    else if (after(word, "ulp=") || after(word, "rel=") || after(word, "abs="))
        PUSH(launch->tolerances, word);
    else if (after(word, "@"))
        set_field(last_with_value(launch, word)->value, after(word, "@"));
    else if (after(word, "=="))
        last_with_value(launch, word)->expected = after(word, "==");
    else
        PUSH(launch->arguments, parse_argument(word, launch->arguments.count));
}

static const char *macro_text(const char *name)
{
    for (size_t i = macros.count; i--;)
        if (!strcmp(macros.items[i].name, name))
            return macros.items[i].text;
    fail_usage("$%s is not defined", name);
}

static void parse_words(Launch *launch, const char *text, size_t depth)
{
    if (depth > macros.count)
        fail_usage("a definition uses itself");
    Words words = split(text, " \t\n");
    FOR_EACH (word, words) {
        if (**word == '$')
            parse_words(launch, macro_text(*word + 1), depth + 1);
        else
            parse_word(launch, *word);
    }
}

/* OpenCL */

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        fail("%s: OpenCL error %d", what, status);
}

/* The first GPU, or else the first device. */
static void open_device(void)
{
    static const cl_device_type kinds[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "finding a platform");
    cl_int status = CL_DEVICE_NOT_FOUND;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < MIN(count, MAX_PLATFORMS) && status; i++)
            status = clGetDeviceIDs(platforms[i], kinds[kind], 1, &cl.device, NULL);
    check(status, "finding a device");
    cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &status);
    check(status, "creating a context");
    cl.queue = clCreateCommandQueueWithProperties(cl.context, cl.device, NULL, &status);
    check(status, "creating a queue");
}

static void print_build_log(void)
{
    size_t size = 0;
    clGetProgramBuildInfo(cl.program, cl.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    clGetProgramBuildInfo(cl.program, cl.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fputs(log, stderr);
    free(log);
}

static void build_program(const char *path, const char *options)
{
    Bytes file = read_file(path);
    cl_int status;
    if (file.count >= 4 && !memcmp(file.items, "\177ELF", 4))
        cl.program = clCreateProgramWithBinary(cl.context, 1, &cl.device, &file.count,
                                               (const uint8_t **)&file.items, NULL, &status);
    else
        cl.program = clCreateProgramWithSource(cl.context, 1, (const char **)&file.items,
                                               &file.count, &status);
    check(status, path);
    status = clBuildProgram(cl.program, 1, &cl.device, options, NULL, NULL);
    if (status)
        print_build_log();
    check(status, format_text("building %s", path));
}

static const size_t corner[DIMENSIONS];

static cl_mem create_image(const Value *value, cl_int *status)
{
    cl_image_desc shape = value->image->shape;
    if (shape.image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return clCreateImage(cl.context, value->image->flags | CL_MEM_COPY_HOST_PTR,
                             &value->image->format, &shape, value->bytes, status);
    shape.buffer =
        clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, size_of(value), value->bytes, status);
    check(*status, value->name);
    return clCreateImage(cl.context, value->image->flags, &value->image->format, &shape, NULL,
                         status);
}

static cl_mem upload(const Argument *argument)
{
    Value *value = argument->value;
    cl_int status;
    if (value->image && value->memory) {
        status = clEnqueueWriteImage(cl.queue, value->memory, CL_TRUE, corner, value->image->region,
                                     0, 0, value->bytes, 0, NULL, NULL);
    } else if (value->image) {
        value->memory = create_image(value, &status);
    } else if (value->memory) {
        status = clEnqueueWriteBuffer(cl.queue, value->memory, CL_TRUE, 0, size_of(value),
                                      value->bytes, 0, NULL, NULL);
    } else {
        value->memory =
            clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, size_of(value), value->bytes, &status);
    }
    check(status, value->name);
    if (!argument->origin)
        return value->memory;
    cl_buffer_region region = {argument->origin, size_of(value) - argument->origin};
    cl_mem part =
        clCreateSubBuffer(value->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, format_text("a sub-buffer of %s", value->name));
    return part;
}

static cl_int set_sampler(cl_kernel kernel, cl_uint index, Sampler wanted)
{
    const cl_sampler_properties properties[] = {CL_SAMPLER_ADDRESSING_MODE,
                                                wanted.addressing,
                                                CL_SAMPLER_FILTER_MODE,
                                                wanted.filter,
                                                CL_SAMPLER_NORMALIZED_COORDS,
                                                wanted.is_normalized,
                                                0};
    cl_int status;
    cl_sampler sampler = clCreateSamplerWithProperties(cl.context, properties, &status);
    return status ? status : clSetKernelArg(kernel, index, sizeof sampler, &sampler);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const Argument *argument)
{
    const Value *value = argument->value;
    if (argument->sampler.filter)
        return set_sampler(kernel, index, argument->sampler);
    if (argument->local_bytes)
        return clSetKernelArg(kernel, index, argument->local_bytes, NULL);
    if (value && !value->is_buffer)
        return clSetKernelArg(kernel, index, size_of(value), value->bytes);
    cl_mem memory = value ? upload(argument) : NULL;
    return clSetKernelArg(kernel, index, sizeof memory, &memory);
}

static void execute(const Launch *launch)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(cl.program, launch->kernel, &status);
    check(status, format_text("creating kernel %s", launch->kernel));
    for (size_t i = 0; i < launch->arguments.count; i++)
        check(set_argument(kernel, i, &launch->arguments.items[i]),
              format_text("setting argument %zu of %s", i, launch->kernel));
    check(clEnqueueNDRangeKernel(cl.queue, kernel, launch->dimensions, launch->offset,
                                 launch->global, launch->local[0] ? launch->local : NULL, 0, NULL,
                                 NULL),
          format_text("launching %s", launch->kernel));
    check(clFinish(cl.queue), launch->kernel);
    clReleaseKernel(kernel);
}

/* Results */

/* Returns whether the device has changed the buffer. */
static bool download(Value *value)
{
    uint8_t *before = value->bytes;
    value->bytes = allocate(size_of(value), 1);
    check(value->image ? clEnqueueReadImage(cl.queue, value->memory, CL_TRUE, corner,
                                            value->image->region, 0, 0, value->bytes, 0, NULL, NULL)
                       : clEnqueueReadBuffer(cl.queue, value->memory, CL_TRUE, 0, size_of(value),
                                             value->bytes, 0, NULL, NULL),
          value->name);
    bool changed = memcmp(before, value->bytes, size_of(value)) != 0;
    free(before);
    return changed;
}

static void print_value(const Value *value)
{
    for (size_t row = 0; row < value->count; row += ROW_LENGTH) {
        printf("%s %s[%zu]:", value->name, value->type->name, row);
        for (size_t i = row; i < MIN(row + ROW_LENGTH, value->count); i++) {
            char *text = scalar_text(value, i);
            printf(" %s", text);
            free(text);
        }
        putchar('\n');
    }
}

static void check_expected(const Launch *launch, const Argument *argument)
{
    Value expected = *argument->value;
    uint64_t state = seed_of(expected.name);
    fill_value(&expected, argument->expected, &state);
    for (size_t i = 0; i < expected.count; i++) {
        char *want = scalar_text(&expected, i), *got = scalar_text(argument->value, i);
        if (strcmp(want, got) != 0)
            fail("%s: %s[%zu] is %s, not %s", launch->kernel, expected.name, i, got, want);
        free(want);
        free(got);
    }
}

/* Two runs that both did nothing would agree, so a launch must show that it worked. */
static void check_changes(const Launch *launch, Words changed)
{
    if (!launch->changes && !changed.count)
        fail("%s changed no buffer", launch->kernel);
    if (!launch->changes || !strcmp(launch->changes, "none"))
        return;
    Words required = split(launch->changes, ",");
    FOR_EACH (name, required) {
        bool found = false;
        FOR_EACH (other, changed)
            found |= !strcmp(*name, *other);
        if (!found)
            fail("%s left %s unchanged", launch->kernel, *name);
    }
}

static void run_launch(Launch *launch)
{
    printf("== %s", launch->kernel);
    FOR_EACH (tolerance, launch->tolerances)
        printf(" %s", *tolerance);
    putchar('\n');
    fflush(stdout); /* the kernel's printf may bypass our buffer */
    execute(launch);

    Words changed = {0};
    FOR_EACH (argument, launch->arguments) {
        if (!argument->value)
            continue;
        if (argument->value->is_buffer && download(argument->value)) {
            print_value(argument->value);
            PUSH(changed, (char *)argument->value->name);
        }
        if (argument->expected)
            check_expected(launch, argument);
    }
    check_changes(launch, changed);
}

/* Scripts */

typedef struct {
    char *options;
    Words lines; /* each starts with its keyword */
} Script;

static char *strip_comment(char *line)
{
    line += strspn(line, " \t");
    line += after(line, "//") ? 2 : 0;
    return line + strspn(line, " \t");
}

static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return format_text("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path,
                       name + strspn(name, " \t"));
}

/* Keeps the lines that have a keyword, with their continuations. */
static void read_script(Script *script, const char *path, bool skip_launches)
{
    Bytes file = read_file(path);
    PUSH(file, '\0');
    Words lines = split((char *)file.items, "\r\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *line = strip_comment(lines.items[i]);
        while (*line && line[strlen(line) - 1] == '\\' && i + 1 < lines.count)
            line = format_text("%.*s %s", (int)strlen(line) - 1, line,
                               strip_comment(lines.items[++i]));
        if (after(line, "options:"))
            script->options = format_text("%s %s", after(line, "options:"), script->options);
        else if (after(line, "include:"))
            read_script(script, beside(path, after(line, "include:")), skip_launches);
        else if (after(line, "define:") || after(line, "data:") ||
                 (after(line, "launch:") && !skip_launches))
            PUSH(script->lines, line);
    }
}

/* Returns whether the line launched a kernel. */
static bool run_line(char *line, const char *only)
{
    char *text = cut(line, ':');
    Launch launch = {.dimensions = 1, .global = {1}};
    if (!strcmp(line, "data")) {
        parse_words(&launch, text, 0);
        return false;
    }
    char *name = text + strspn(text, " \t");
    text = cut(name, ' ');
    if (!strcmp(line, "define")) {
        PUSH(macros, (Macro){name, text ? text : ""});
        return false;
    }
    launch.kernel = name;
    parse_words(&launch, text ? text : "", 0);
    if (only && strcmp(only, name) != 0)
        return false;
    run_launch(&launch);
    return true;
}

int main(int argc, char **argv)
{
    static const struct option long_options[] = {
        {"options", required_argument, NULL, 'o'},
        {"script", required_argument, NULL, 's'},
        {"only", required_argument, NULL, 'k'},
        {0},
    };
    tool_name = "launch";
    Script script = {.options = ""};
    const char *script_path = NULL, *only = NULL;
    for (int option; (option = getopt_long(argc, argv, "o:s:k:", long_options, NULL)) != -1;) {
        switch (option) {
        case 'o': script.options = optarg; break;
        case 's': script_path = optarg; break;
        case 'k': only = optarg; break;
        default: fail_usage("%s", usage);
        }
    }
    if (optind == argc)
        fail_usage("%s", usage);
    const char *program = argv[optind++];
    read_script(&script, script_path ? script_path : program, optind < argc);
    for (; optind < argc; optind++)
        PUSH(script.lines, format_text("launch: %s", argv[optind]));

    open_device();
    build_program(program, script.options);
    bool launched = false;
    FOR_EACH (line, script.lines)
        launched |= run_line(*line, only);
    if (!launched)
        fail_usage("nothing to launch");
    if (fflush(stdout))
        fail_system("cannot write stdout");
}
