/* Descriptors are those of IGA's MessageDecoderOther.cpp, and the state's fields those of the
 * runtime's SAMPLER_STATE. Addressing and filtering follow OpenCL's formulas. */
#include "tools/sim/sampler.h"

#include "tools/sim/alu.h"
#include "tools/sim/image.h"

#include <math.h>

enum { WRAP = 0, MIRROR = 1, CLAMP_TO_EDGE = 2, CLAMP_TO_BORDER = 4 };
enum { FILTER_NEAREST, FILTER_LINEAR };
enum { FLUSH_CACHE = 0x1f, STATE_DWORDS = 4, MOST_PARAMETERS = 4 };
enum { SUBTEXELS = 256 }; /* coordinates have 8 bits below the point */

typedef struct {
    /* A letter for each parameter: the axes u, v and r, or the level of detail. */
    const char *parameters;
    bool uses_state; /* else the coordinates are those of a texel, as integers */
} MessageType;

/* By bits 16:12 of the descriptor: sample_l, ld, sample_lz and ld_lz. */
static const MessageType types[32] = {[0x02] = {"luvr", true},
                                      [0x07] = {"uvlr", false},
                                      [0x18] = {"uvr", true},
                                      [0x1a] = {"uvr", false}};

typedef struct {
    uint8_t modes[AXES];
    bool is_normalized, is_linear;
    Colour border;
} Sampler;

static void read_state(const Pair *pair, uint32_t offset, void *data, size_t size)
{
    Engine *engine = pair->launch->engine;
    if (!offset || !virtual_read(&engine->pages, engine->bases.dynamic + offset, data, size))
        fault(pair, "wild address: the kernel declares no sampler, or the header lacks r0.3");
}

static Sampler sampler_of(const Image *image)
{
    const Message *message = image->message;
    const Pair *pair = message->thread->pair;
    uint32_t table =
        has_header(message) ? header_dword(message, 3) & ~low_bits(5) : pair->launch->sampler_table;
    uint32_t state[STATE_DWORDS];
    read_state(pair, table ? table + descriptor_field(message, 11, 8) * sizeof state : 0, state,
               sizeof state);
    unsigned filter = field(state[0], 19, 17);
    Sampler sampler = {
        .modes = {field(state[3], 8, 6), field(state[3], 5, 3), field(state[3], 2, 0)},
        .is_normalized = !field(state[3], 10, 10),
        .is_linear = filter == FILTER_LINEAR,
    };
    bool is_known = filter <= FILTER_LINEAR;
    for (unsigned axis = 0; axis < AXES; axis++)
        is_known &= sampler.modes[axis] <= CLAMP_TO_EDGE || sampler.modes[axis] == CLAMP_TO_BORDER;
    if (!is_known || image->is_buffer)
        fault(pair,
              "message rule: the sampler's state is not one of OpenCL's, or the image is a buffer");
    Engine *engine = pair->launch->engine;
    engine_read(engine, engine->bases.dynamic + (field(state[2], 23, 6) << 6), &sampler.border,
                sizeof sampler.border, "the border colour");
    /* IGC never lets an integer format reach the border, so nothing shows what it holds. */
    if (holds_integers(image->format))
        fill_with_garbage(pair->launch, &sampler.border, sizeof sampler.border);
    sampler.border = restrict_colour(image->format, sampler.border);
    return sampler;
}

static int64_t modulo(int64_t value, int64_t divisor)
{
    return (value % divisor + divisor) % divisor;
}

/* Returns -1 for the border. */
static int32_t address_texel(unsigned mode, int64_t index, int64_t size)
{
    switch (mode) {
    case WRAP: return modulo(index, size);
    case MIRROR: return MIN(modulo(index, 2 * size), modulo(-1 - index, 2 * size));
    case CLAMP_TO_EDGE: return MAX(0, MIN(index, size - 1));
    default: return index >= 0 && index < size ? index : -1;
    }
}

/* A position along an axis, in subtexels. Cutting towards zero moves a small negative one into the
 * first texel, which IGC's "snap" workaround avoids. */
static int64_t fixed_position(const Sampler *sampler, double coordinate, uint32_t size)
{
    double position = isnan(coordinate) ? 0 : coordinate * (sampler->is_normalized ? size : 1);
    position = fmax(-0x1p40, fmin(position, 0x1p40)) * SUBTEXELS;
    if (sampler->is_linear)
        return llrint(position) - SUBTEXELS / 2;
    return llrint(sampler->is_normalized || position <= -1 ? floor(position) : trunc(position));
}

/* The texel at `offsets` from the one that holds the positions: a bit for each axis. */
static Colour fetch_corner(const Image *image, const Sampler *sampler, const int64_t *positions,
                           unsigned offsets, int32_t layer)
{
    int32_t texel[AXES] = {layer, layer, layer};
    for (unsigned axis = 0; axis < image->dimensions; axis++) {
        int64_t index = (positions[axis] - modulo(positions[axis], SUBTEXELS)) / SUBTEXELS;
        texel[axis] =
            address_texel(sampler->modes[axis], index + (offsets >> axis & 1), image->sizes[axis]);
        if (texel[axis] < 0)
            return sampler->border;
    }
    Colour colour = image_read(image, texel);
    for (unsigned i = 0; i < CHANNELS && !holds_integers(image->format); i++)
        colour.channels[i] = flush_single(colour.channels[i]);
    return colour;
}

static Colour sample(const Image *image, const Sampler *sampler, const int32_t *coordinates)
{
    int64_t positions[AXES] = {0};
    for (unsigned axis = 0; axis < image->dimensions; axis++)
        positions[axis] =
            fixed_position(sampler, from_single(coordinates[axis]), image->sizes[axis]);
    int32_t layer = 0;
    if (image->is_array && image->dimensions < AXES)
        layer = lrint(fmin(fmax(from_single(coordinates[image->dimensions]), 0),
                           image->sizes[image->dimensions] - 1));
    if (!sampler->is_linear || holds_integers(image->format))
        return fetch_corner(image, sampler, positions, 0, layer);

    double sums[CHANNELS] = {0};
    for (unsigned corner = 0; corner < 1U << image->dimensions; corner++) {
        double weight = 1;
        for (unsigned axis = 0; axis < image->dimensions; axis++) {
            double fraction = (double)modulo(positions[axis], SUBTEXELS) / SUBTEXELS;
            weight *= corner >> axis & 1 ? fraction : 1 - fraction;
        }
        Colour colour = fetch_corner(image, sampler, positions, corner, layer);
        for (unsigned i = 0; i < CHANNELS && weight; i++)
            sums[i] += weight * from_single(colour.channels[i]);
    }
    return (Colour){{to_single(sums[RED]), to_single(sums[GREEN]), to_single(sums[BLUE]),
                     to_single(sums[ALPHA])}};
}

/* Parameters that are left out are zero. */
static void read_coordinates(const Message *message, const MessageType *type, unsigned lanes,
                             unsigned lane, int32_t *coordinates)
{
    static const char axes[] = "uvr";
    unsigned at = has_header(message) * REGISTER_BYTES + 4 * lane;
    for (const char *name = type->parameters;
         *name && at < message->payload_registers * REGISTER_BYTES; name++, at += 4 * lanes)
        if (strchr(axes, *name))
            coordinates[strchr(axes, *name) - axes] = (int32_t)load_dword(message->payload + at);
}

/* The set of channels that the response holds, one after the other. */
static unsigned returned_channels(const Message *message, unsigned channel_registers)
{
    unsigned wanted = has_header(message) ? field(header_dword(message, 2), 15, 12) ^ 15 : 15;
    unsigned returned = 0, registers = 0;
    FOR_BITS (channel, wanted)
        if (registers < message->response_registers) {
            returned |= 1U << channel;
            registers += channel_registers;
        }
    if (!returned || registers != message->response_registers)
        message_fault(message, "the response must hold 1 to 4 whole channels");
    return returned;
}

static void check_payload(const Message *message, unsigned lanes)
{
    const Pair *pair = message->thread->pair;
    unsigned registers = message->payload_registers - has_header(message), each = lanes / 8;
    if (sending(message)->lanes > lanes)
        message_fault(message, "the execution size exceeds the message's %u lanes", lanes);
    if (!registers || registers % each || registers > MOST_PARAMETERS * each)
        message_fault(message, "the payload must hold 1 to 4 whole parameters");
    if (has_header(message) && header_dword(message, 2) & ~(15U << 12))
        fault(pair, "unknown message: dword 2 of the header has more than a channel mask");
}

void sampler_deliver(Message *message)
{
    if (descriptor_field(message, 16, 12) == FLUSH_CACHE) {
        answer_fence(message, true, false);
        return;
    }
    const MessageType *type = &types[descriptor_field(message, 16, 12)];
    unsigned mode = descriptor_field(message, 18, 17), lanes = 8 * mode;
    if (!type->parameters || (mode != 1 && mode != 2) || descriptor_field(message, 29, 29))
        unknown_message(message);
    check_payload(message, lanes);
    unsigned size = descriptor_field(message, 30, 30) ? 2 : 4;
    unsigned channel_bytes = MAX(size * lanes, REGISTER_BYTES);
    unsigned channels = returned_channels(message, channel_bytes / REGISTER_BYTES);
    message->layout = (Layout){size, channel_bytes / size};

    Image image = image_of(message);
    Sampler sampler = type->uses_state ? sampler_of(&image) : (Sampler){0};
    FOR_BITS (lane, message->enabled) {
        int32_t coordinates[AXES] = {0};
        read_coordinates(message, type, lanes, lane, coordinates);
        Colour colour =
            select_channels(&image, type->uses_state ? sample(&image, &sampler, coordinates)
                                                     : image_read(&image, coordinates));
        uint8_t *slot = message->response + lane * size;
        FOR_BITS (channel, channels) {
            uint32_t value = colour.channels[channel];
            if (size == 2 && !holds_integers(image.format))
                value = to_half(from_single(value));
            memcpy(slot, &value, size);
            slot += channel_bytes;
        }
    }
}
