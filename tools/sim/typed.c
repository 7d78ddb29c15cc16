/* Descriptor layouts are those of IGA's MessageDecoderHDC.cpp. */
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
        message_fault(message, "a typed message has 8 lanes and 1 to 4 coordinates");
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
        message_fault(message, "a typed atomic needs one 32-bit integer");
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
