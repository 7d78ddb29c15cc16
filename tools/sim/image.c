/* Field positions are those of the runtime's RENDER_SURFACE_STATE, and tiles are laid out as in
 * Mesa's isl.c. */
#include "tools/sim/image.h"

enum { TILING_NONE, TILING_64, TILING_X, TILING_Y_OR_4 };
enum { SELECT_ZERO, SELECT_ONE, SELECT_RED = 4 };

/* A tile is the axis that gives each bit of an offset in it, from the lowest. x counts bytes. */
static const char TILE_Y[] = "xxxxyyyyyxxx", TILE_4[] = "xxxxyyxxyxyy";

/* By the logarithm of a texel's bytes: for flat images, and for volumes. */
static const char *const tiles_64[][2] = {
    {"xxxxyyxxyxyyxyyy", "xxxxyyxzyzyyxzzz"}, {"xxxxyyxxyxyyxxyy", "xxxxyyxzyzxyyzzz"},
    {"xxxxyyxxyxyyxxyy", "xxxxyyxzyzxyxyzz"}, {"xxxxyyxxyxyyxxxy", "xxxxyyxzyzxxxyzz"},
    {"xxxxyyxxyxyyxxxy", "xxxxyyxzyzxxxyzz"},
};

/* NULL if it is not simulated. */
static const char *tile_of(const Model *model, const Image *image, unsigned tiling)
{
    if (tiling == TILING_NONE)
        return "";
    if (tiling == TILING_Y_OR_4)
        return model->has_tile_4 ? TILE_4 : TILE_Y;
    if (tiling == TILING_64 && model->has_tile_4)
        return tiles_64[__builtin_ctz(texel_bytes(image->format))][image->dimensions == AXES];
    return NULL;
}

static unsigned count_letter(const char *text, char letter)
{
    unsigned count = 0;
    for (; *text; text++)
        count += *text == letter;
    return count;
}

Image image_of(Message *message)
{
    const Pair *pair = message->thread->pair;
    unsigned index = descriptor_field(message, 7, 0);
    if (index >= BINDING_TABLE_SIZE)
        unknown_message(message);
    const uint32_t *state = bound_state(pair, index)->words;
    unsigned type = field(state[0], 31, 29), code = field(state[0], 26, 18);
    Image image = {
        .message = message,
        .format = format_find(code),
        .base = load_bytes(&state[8], 8),
        .dimensions = type + 1,
        .is_array = field(state[0], 28, 28),
        .is_buffer = type == SURFACE_TYPE_BUFFER,
        .sizes = {field(state[2], 13, 0) + 1, field(state[2], 29, 16) + 1,
                  field(state[3], 31, 21) + 1},
        .row_bytes = field(state[3], 17, 0) + 1,
        .slice_pitch = field(state[1], 14, 0) * 4,
        .selects = {field(state[7], 27, 25), field(state[7], 24, 22), field(state[7], 21, 19),
                    field(state[7], 18, 16)},
    };
    if ((type > SURFACE_TYPE_3D && !image.is_buffer) || !image.format)
        fault(
            pair,
            "message rule: surface %u is not an image of a simulated format (type %u, format %#x)",
            index, type, code);
    image.tile = tile_of(pair->launch->model, &image, field(state[0], 13, 12));
    bool has_levels = field(state[5], 7, 0), has_origin = field(state[5], 31, 21);
    if (has_levels || has_origin || field(state[4], 5, 3) || !image.tile)
        fault(pair, "unknown message: mipmaps, planes, multisampling and tile X are not simulated");
    if (image.is_buffer) {
        image.dimensions = 1;
        image.sizes[0] = buffer_elements(state);
        image.sizes[2] = 1;
    }
    if (image.dimensions == 1) {
        image.sizes[1] = image.sizes[2];
        image.sizes[2] = 1;
    }
    return image;
}

static uint64_t texel_offset(const Image *image, const int32_t *position)
{
    uint64_t size = texel_bytes(image->format);
    if (image->dimensions == 1)
        return (position[0] + (uint64_t)position[1] * image->slice_pitch) * size;
    /* A tile of a volume may hold several slices. */
    unsigned depth = 1U << count_letter(image->tile, 'z');
    uint64_t rest[AXES] = {position[0] * size,
                           position[1] + (uint64_t)position[2] / depth * image->slice_pitch,
                           position[2]};
    uint64_t within = 0;
    unsigned bits = 0;
    for (const char *axis = image->tile; *axis; rest[*axis++ - 'x'] >>= 1)
        within |= (rest[*axis - 'x'] & 1) << bits++;
    uint64_t row_tiles = image->row_bytes >> count_letter(image->tile, 'x');
    return (rest[1] * row_tiles + rest[0]) << bits | within;
}

bool locate_texel(const Image *image, const int32_t *given, uint64_t *offset)
{
    int32_t position[AXES] = {0};
    for (unsigned axis = 0; axis < MIN(image->dimensions + image->is_array, AXES); axis++) {
        if ((uint32_t)given[axis] >= image->sizes[axis])
            return false;
        position[axis] = given[axis];
    }
    *offset = texel_offset(image, position);
    return true;
}

Space memory_of(const Image *image)
{
    return (Space){.message = image->message, .kind = SPACE_VIRTUAL, .base = image->base};
}

Colour image_read(const Image *image, const int32_t *position)
{
    uint8_t texel[LARGEST_TEXEL] = {0};
    uint64_t offset;
    Space memory = memory_of(image);
    if (locate_texel(image, position, &offset))
        space_read(&memory, offset, 1, texel, texel_bytes(image->format));
    return unpack_texel(image->format, texel);
}

void image_write(const Image *image, const int32_t *position, Colour colour)
{
    uint8_t texel[LARGEST_TEXEL];
    uint64_t offset;
    Space memory = memory_of(image);
    pack_texel(image->format, colour, texel);
    if (locate_texel(image, position, &offset))
        space_write(&memory, offset, 1, texel, texel_bytes(image->format));
}

Colour select_channels(const Image *image, Colour colour)
{
    Colour selected;
    for (unsigned i = 0; i < CHANNELS; i++) {
        unsigned select = image->selects[i];
        selected.channels[i] = select >= SELECT_RED   ? colour.channels[select - SELECT_RED]
                               : select == SELECT_ONE ? format_one(image->format)
                                                      : 0;
    }
    return selected;
}
