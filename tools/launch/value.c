/* Values: their types, their fills and their text. */
#include "tools/launch/launch.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static const Type types[] = {
    {"char", SIGNED, 1},   {"uchar", UNSIGNED, 1}, {"short", SIGNED, 2},    {"ushort", UNSIGNED, 2},
    {"int", SIGNED, 4},    {"uint", UNSIGNED, 4},  {"long", SIGNED, 8},     {"ulong", UNSIGNED, 8},
    {"half", FLOATING, 2}, {"float", FLOATING, 4}, {"double", FLOATING, 8},
};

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

char *scalar_text(const Value *value, size_t i)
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

uint64_t seed_of(const char *name)
{
    uint64_t seed = 0;
    for (; *name; name++)
        seed = next_random(&seed) + (unsigned char)*name;
    return seed;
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

void fill_value(Value *value, const char *text, uint64_t *state)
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

size_t size_of(const Value *value)
{
    return value->count * value->type->size;
}

Value *parse_value(const char *name, const char *word, uint64_t *state)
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

void set_field(Value *value, char *word)
{
    uint64_t state = seed_of(value->name) + seed_of(word);
    const char *text = cut(word, '='), *stride = cut(word, '/');
    if (!text)
        fail_usage("%s: the field at %s has no value", value->name, word);
    size_t offset = parse_integer(word);
    size_t step = stride ? MAX(parse_integer(stride), 1) : size_of(value);
    do {
        Value *field = parse_value(value->name, text, &state);
        if (offset > size_of(value) || offset + size_of(field) > size_of(value))
            fail_usage("%s: the field at %zu lies outside it", value->name, offset);
        memcpy(value->bytes + offset, field->bytes, size_of(field));
        offset += step;
    } while (offset < size_of(value));
}
