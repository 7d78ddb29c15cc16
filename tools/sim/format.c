#include "tools/sim/format.h"

#include "tools/sim/alu.h"

#include <math.h>

/* By the codes of the runtime's surface_format_info.h. These are all that it offers to OpenCL, but
 * for YUV and for depth with stencil. */
static const Format formats[] = {
    [0x000] = {"rgba", 4, FLOATING},
    [0x001] = {"rgba", 4, SIGNED_INTEGER},
    [0x002] = {"rgba", 4, UNSIGNED_INTEGER},
    [0x080] = {"rgba", 2, UNORM},
    [0x081] = {"rgba", 2, SNORM},
    [0x082] = {"rgba", 2, SIGNED_INTEGER},
    [0x083] = {"rgba", 2, UNSIGNED_INTEGER},
    [0x084] = {"rgba", 2, FLOATING},
    [0x085] = {"rg", 4, FLOATING},
    [0x086] = {"rg", 4, SIGNED_INTEGER},
    [0x087] = {"rg", 4, UNSIGNED_INTEGER},
    [0x0c0] = {"bgra", 1, UNORM},
    [0x0c1] = {"bgra", 1, SRGB},
    [0x0c7] = {"rgba", 1, UNORM},
    [0x0c8] = {"rgba", 1, SRGB},
    [0x0c9] = {"rgba", 1, SNORM},
    [0x0ca] = {"rgba", 1, SIGNED_INTEGER},
    [0x0cb] = {"rgba", 1, UNSIGNED_INTEGER},
    [0x0cc] = {"rg", 2, UNORM},
    [0x0cd] = {"rg", 2, SNORM},
    [0x0ce] = {"rg", 2, SIGNED_INTEGER},
    [0x0cf] = {"rg", 2, UNSIGNED_INTEGER},
    [0x0d0] = {"rg", 2, FLOATING},
    [0x0d6] = {"r", 4, SIGNED_INTEGER},
    [0x0d7] = {"r", 4, UNSIGNED_INTEGER},
    [0x0d8] = {"r", 4, FLOATING},
    [0x0e3] = {"I", 4, FLOATING},
    [0x0e4] = {"L", 4, FLOATING},
    [0x0e5] = {"a", 4, FLOATING},
    [0x106] = {"rg", 1, UNORM},
    [0x107] = {"rg", 1, SNORM},
    [0x108] = {"rg", 1, SIGNED_INTEGER},
    [0x109] = {"rg", 1, UNSIGNED_INTEGER},
    [0x10a] = {"r", 2, UNORM},
    [0x10b] = {"r", 2, SNORM},
    [0x10c] = {"r", 2, SIGNED_INTEGER},
    [0x10d] = {"r", 2, UNSIGNED_INTEGER},
    [0x10e] = {"r", 2, FLOATING},
    [0x111] = {"I", 2, UNORM},
    [0x112] = {"L", 2, UNORM},
    [0x113] = {"a", 2, UNORM},
    [0x115] = {"I", 2, FLOATING},
    [0x116] = {"L", 2, FLOATING},
    [0x117] = {"a", 2, FLOATING},
    [0x140] = {"r", 1, UNORM},
    [0x141] = {"r", 1, SNORM},
    [0x142] = {"r", 1, SIGNED_INTEGER},
    [0x143] = {"r", 1, UNSIGNED_INTEGER},
    [0x144] = {"a", 1, UNORM},
    [0x145] = {"I", 1, UNORM},
    [0x146] = {"L", 1, UNORM},
};

/* The channels that a field stands for, as a set. It is written from the first of them. */
static const uint8_t channels_of[128] = {['r'] = 1, ['g'] = 2, ['b'] = 4,
                                         ['a'] = 8, ['L'] = 7, ['I'] = 15};

const Format *format_find(unsigned code)
{
    return code < COUNT_OF(formats) && formats[code].order ? &formats[code] : NULL;
}

unsigned texel_bytes(const Format *format)
{
    return strlen(format->order) * format->field_bytes;
}

uint32_t format_one(const Format *format)
{
    return holds_integers(format) ? 1 : to_single(1);
}

static uint32_t source_channel(Colour colour, char letter)
{
    return colour.channels[__builtin_ctz(channels_of[(int)letter])];
}

static void set_channels(Colour *colour, char letter, uint32_t value)
{
    FOR_BITS (channel, channels_of[(int)letter])
        colour->channels[channel] = value;
}

static Encoding field_encoding(const Format *format, char letter)
{
    return format->encoding == SRGB && letter == 'a' ? UNORM : format->encoding;
}

static double from_srgb(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double to_srgb(double value)
{
    return value < 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static uint32_t decode_field(Encoding encoding, uint32_t stored, unsigned bits)
{
    double largest = low_bits(bits - (encoding == SNORM));
    switch (encoding) {
    case UNORM: return to_single(stored / largest);
    case SNORM: return to_single(fmax((double)sign_extend(stored, bits) / largest, -1));
    case SRGB: return to_single(from_srgb(stored / largest));
    case FLOATING: return bits == 16 ? to_single(from_half(stored)) : stored;
    case SIGNED_INTEGER: return sign_extend(stored, bits);
    default: return stored;
    }
}

static double clamp(double value, double low, double high)
{
    return isnan(value) ? 0 : fmax(low, fmin(value, high));
}

static int64_t encode_field(Encoding encoding, uint32_t value, unsigned bits)
{
    double real = from_single(value);
    double largest = low_bits(bits - (encoding == SNORM || encoding == SIGNED_INTEGER));
    switch (encoding) {
    case UNORM: return llrint(clamp(real, 0, 1) * largest);
    case SNORM: return llrint(clamp(real, -1, 1) * largest);
    case SRGB: return llrint(to_srgb(clamp(real, 0, 1)) * largest);
    case FLOATING: return bits == 16 ? to_half(real) : value;
    case SIGNED_INTEGER: return llrint(clamp((int32_t)value, -largest - 1, largest));
    default: return MIN(value, low_bits(bits));
    }
}

Colour unpack_texel(const Format *format, const uint8_t *texel)
{
    Colour colour = {{[ALPHA] = format_one(format)}};
    unsigned size = format->field_bytes;
    for (const char *letter = format->order; *letter; letter++, texel += size)
        set_channels(
            &colour, *letter,
            decode_field(field_encoding(format, *letter), load_bytes(texel, size), 8 * size));
    return colour;
}

void pack_texel(const Format *format, Colour colour, uint8_t *texel)
{
    unsigned size = format->field_bytes;
    for (const char *letter = format->order; *letter; letter++, texel += size) {
        int64_t stored = encode_field(field_encoding(format, *letter),
                                      source_channel(colour, *letter), 8 * size);
        memcpy(texel, &stored, size);
    }
}

Colour restrict_colour(const Format *format, Colour colour)
{
    Colour restricted = {{[ALPHA] = format_one(format)}};
    for (const char *letter = format->order; *letter; letter++)
        set_channels(&restricted, *letter, source_channel(colour, *letter));
    return restricted;
}
