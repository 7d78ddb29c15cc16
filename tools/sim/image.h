/* Surfaces with a format: where their texels are. */
#pragma once

#include "tools/sim/format.h"
#include "tools/sim/space.h"

enum { AXES = 3 };

typedef struct {
    Message *message;
    const Format *format;
    uint64_t base;
    unsigned dimensions; /* the axis after these counts the layers, if there are any */
    bool is_array, is_buffer;
    uint32_t sizes[AXES];
    uint32_t row_bytes;
    uint32_t slice_pitch; /* in rows; in texels if there is one dimension */
    const char *tile;     /* see image.c */
    uint8_t selects[CHANNELS];
} Image;

/* The image that the message's binding-table index names. */
Image image_of(Message *message);

Space memory_of(const Image *image);

/* Coordinates that the image has no axis for are ignored. Returns false outside it. */
bool locate_texel(const Image *image, const int32_t *given, uint64_t *offset);

/* Outside the image, reads give what a texel of zeroes would, and writes are dropped. */
Colour image_read(const Image *image, const int32_t *position);
void image_write(const Image *image, const int32_t *position, Colour colour);

/* Rearranges the channels of what was read, as the surface state says. */
Colour select_channels(const Image *image, Colour colour);
