/* Surface formats: between a texel's bytes and its four channels. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { RED, GREEN, BLUE, ALPHA, CHANNELS, LARGEST_TEXEL = 16 };

typedef enum { UNORM, SNORM, SRGB, FLOATING, SIGNED_INTEGER, UNSIGNED_INTEGER } Encoding;

typedef struct {
    const char *order; /* a letter for each field; L stands for r, g and b, and I for all four */
    uint8_t field_bytes;
    uint8_t encoding;
} Format;

/* The bits of floats or of integers, as the format has it. */
typedef struct {
    uint32_t channels[CHANNELS];
} Colour;

/* NULL if it is not simulated. */
const Format *format_find(unsigned code);

unsigned texel_bytes(const Format *format);

static inline bool holds_integers(const Format *format)
{
    return format->encoding >= SIGNED_INTEGER;
}

/* What a channel reads as where it is the constant 1. */
uint32_t format_one(const Format *format);

Colour unpack_texel(const Format *format, const uint8_t *texel);
void pack_texel(const Format *format, Colour colour, uint8_t *texel);

/* The colour as a texel would give it: without the channels that the format lacks. */
Colour restrict_colour(const Format *format, Colour colour);
