/* Descriptor layouts are those of IGA's MessageDecoderHDC.cpp; the shapes of media blocks are those
 * of vISA's MEDIA_LD and MEDIA_ST. */
#include "tools/sim/typed.h"

#include "tools/sim/atomic.h"
#include "tools/sim/image.h"

enum { LANES = 8, MOST_COORDINATES = 4 };

/* The payload has a register for each coordinate, of which the last may be left out, then one for
 * each value that is sent. */
typedef struct {
    Image image;
    unsigned first, coordinates;
} Typed;

static Typed typed_of(Message *message, bool has_high_slots, unsigned sent, unsigned returned)
{
    unsigned coordinates = message->payload_registers - has_header(message) - sent;
    if (sending(message)->lanes > LANES || !coordinates || coordinates > MOST_COORDINATES)
        fault(message->thread->pair,
              "message rule: a typed message has 8 lanes and 1 to 4 coordinates");
    expect_lengths(message, message->payload_registers, returned);
    if (has_header(message))
        message->enabled &= header_dword(message, 7) >> has_high_slots * LANES;
    message->layout = (Layout){4, LANES};
    return (Typed){image_of(message), has_header(message), coordinates};
}

static uint32_t parameter(const Typed *typed, unsigned index, unsigned lane)
{
    const uint8_t *payload = typed->image.message->payload;
    return load_dword(payload + (typed->first + index) * REGISTER_BYTES + 4 * lane);
}

static void read_position(const Typed *typed, unsigned lane, int32_t *position)
{
    for (unsigned i = 0; i < MOST_COORDINATES; i++)
        position[i] = i < typed->coordinates ? (int32_t)parameter(typed, i, lane) : 0;
}

void typed_transfer(Message *message, bool writes)
{
    enum { LOW_SLOTS = 1, HIGH_SLOTS = 2 };
    unsigned slots = descriptor_field(message, 13, 12);
    unsigned channels = descriptor_field(message, 11, 8) ^ 15, count = __builtin_popcount(channels);
    if ((slots != LOW_SLOTS && slots != HIGH_SLOTS) || !channels ||
        (writes && channels & (channels + 1)))
        unknown_message(message);
    Typed typed = typed_of(message, slots == HIGH_SLOTS, writes ? count : 0, writes ? 0 : count);
    FOR_BITS (lane, message->enabled) {
        int32_t position[MOST_COORDINATES];
        read_position(&typed, lane, position);
        Colour colour;
        if (writes) {
            fill_with_garbage(message->thread->pair->launch, &colour, sizeof colour);
            FOR_BITS (i, channels)
                colour.channels[i] = parameter(&typed, typed.coordinates + i, lane);
            image_write(&typed.image, position, colour);
            continue;
        }
        colour = image_read(&typed.image, position);
        unsigned row = 0;
        FOR_BITS (i, channels)
            store_dword(message->response + row++ * REGISTER_BYTES + 4 * lane, colour.channels[i]);
    }
}

void typed_update(Message *message)
{
    Atomic atomic = {descriptor_field(message, 11, 8), 4, false};
    if (!atomic.operation)
        unknown_message(message);
    Typed typed = typed_of(message, descriptor_field(message, 12, 12), atomic_operand_count(atomic),
                           descriptor_field(message, 13, 13));
    const Format *format = typed.image.format;
    if (format->field_bytes != 4 || texel_bytes(format) != 4 || !holds_integers(format))
        fault(message->thread->pair, "message rule: a typed atomic needs one 32-bit integer");
    Space memory = memory_of(&typed.image);
    FOR_BITS (lane, message->enabled) {
        int32_t position[MOST_COORDINATES];
        read_position(&typed, lane, position);
        uint64_t operands[2] = {0}, offset, texel = 0, returned = 0;
        for (unsigned i = 0; i < atomic_operand_count(atomic); i++)
            operands[i] = parameter(&typed, typed.coordinates + i, lane);
        if (locate_texel(&typed.image, position, &offset)) {
            space_read(&memory, offset, 4, &texel, 4);
            returned = atomic_apply(atomic, &texel, operands);
            space_write(&memory, offset, 4, &texel, 4);
        }
        if (message->response_registers)
            store_dword(message->response + 4 * lane, returned);
    }
}

/* A rectangle of bytes, whose rows are `pitch` apart in the registers. */
typedef struct {
    int32_t x, y;
    unsigned width, height, pitch;
} Rectangle;

static Rectangle rectangle_of(const Message *message, bool writes)
{
    enum { WIDEST = 64, MOST_BYTES = 256 };
    const Pair *pair = message->thread->pair;
    if (descriptor_field(message, 13, 8))
        unknown_message(message);
    if (!has_header(message))
        fault(pair, "message rule: a block message needs a header");
    uint32_t shape = header_dword(message, 2);
    Rectangle block = {(int32_t)header_dword(message, 0), (int32_t)header_dword(message, 1),
                       field(shape, 15, 0) + 1, field(shape, 31, 16) + 1, 4};
    while (block.pitch < block.width)
        block.pitch *= 2;
    if (block.width > WIDEST || block.pitch * block.height > MOST_BYTES)
        fault(pair, "message rule: a media block has at most %u bytes, in rows of up to %u",
              MOST_BYTES, WIDEST);
    if (writes && block.x % 4)
        fault(pair, "misaligned address: a media block is written at a multiple of 4 bytes");
    unsigned registers = round_up(block.pitch * block.height, REGISTER_BYTES) / REGISTER_BYTES;
    expect_lengths(message, 1 + (writes ? registers : 0), writes ? 0 : registers);
    return block;
}

static int32_t nearest(int64_t coordinate, uint32_t size)
{
    return (int32_t)MIN(MAX(coordinate, 0), (int64_t)size - 1);
}

void media_transfer(Message *message, bool writes)
{
    Rectangle block = rectangle_of(message, writes);
    Image image = image_of(message);
    if (image.dimensions != 2)
        fault(message->thread->pair, "message rule: a media block needs a two-dimensional image");
    /* For this message alone, the surface's width counts dwords. */
    unsigned size = texel_bytes(image.format);
    image.sizes[0] = image.sizes[0] * 4 / size;
    Space memory = memory_of(&image);
    fill_with_garbage(message->thread->pair->launch, message->response,
                      message->response_registers * REGISTER_BYTES);
    for (unsigned row = 0; row < block.height; row++)
        for (unsigned column = 0; column < block.width; column++) {
            int64_t x = (int64_t)block.x + column, y = (int64_t)block.y + row;
            unsigned within = x & (size - 1), at = row * block.pitch + column;
            int64_t texel = (x - within) / size;
            int32_t position[AXES] = {nearest(texel, image.sizes[0]), nearest(y, image.sizes[1])};
            uint64_t offset;
            if (!locate_texel(&image, position, &offset))
                continue;
            if (!writes)
                space_read(&memory, offset + within, 1, message->response + at, 1);
            else if (position[0] == texel && position[1] == y)
                space_write(&memory, offset + within, 1, message->payload + REGISTER_BYTES + at, 1);
        }
}
