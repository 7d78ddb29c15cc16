/* Descriptor layouts are those of IGA's MessageDecoderHDC.cpp and Mesa's brw_eu.h. */
#include "tools/sim/dataport.h"

#include "tools/sim/media.h"
#include "tools/sim/scatter.h"
#include "tools/sim/typed.h"

enum { OWORD_BYTES = 16 };

/* What a message type fixes; the descriptor holds the rest. */
enum { WRITES = 1, A64 = 2, UNALIGNED = 4, FLOATS = 8, WORDS = 16 };

static Scatter scatter_of(Message *message, unsigned traits, unsigned lanes, unsigned memory_bytes)
{
    if (sending(message)->lanes > lanes)
        message_fault(message, "the execution size exceeds the message's %u lanes", lanes);
    if (traits & A64 && has_header(message))
        message_fault(message, "this message takes no header");
    unsigned header = has_header(message) * REGISTER_BYTES, address_bytes = traits & A64 ? 8 : 4;
    return (Scatter){
        .space = traits & A64 ? space_for_addresses(message) : space_for_offsets(message),
        .lanes = lanes,
        .address_start = header,
        .data_start = header + lanes * address_bytes,
        .address_bytes = address_bytes,
        .address_scale = 1,
        .elements = 1,
        .memory_bytes = memory_bytes,
        .alignment = memory_bytes,
    };
}

static unsigned element_registers(const Scatter *scatter)
{
    return scatter->lanes * slot_bytes(scatter) / REGISTER_BYTES;
}

static void expect_elements(const Scatter *scatter, unsigned sent, unsigned returned)
{
    expect_lengths(scatter->space.message,
                   scatter->data_start / REGISTER_BYTES + sent * element_registers(scatter),
                   returned * element_registers(scatter));
}

static void transfer(const Scatter *scatter, unsigned traits)
{
    unsigned count = __builtin_popcount(scatter->elements);
    expect_elements(scatter, traits & WRITES ? count : 0, traits & WRITES ? 0 : count);
    scatter_transfer(scatter, traits & WRITES);
}

static void apply_header_mask(Message *message)
{
    if (has_header(message))
        message->enabled &= header_dword(message, 7);
}

static void untyped(Message *message, unsigned traits)
{
    unsigned mode = descriptor_field(message, 13, 12);
    uint32_t elements = descriptor_field(message, 11, 8) ^ 15;
    if ((mode != 1 && mode != 2) || !elements)
        unknown_message(message);
    if (traits & WRITES && elements & (elements + 1))
        message_fault(message, "an untyped write takes x, xy, xyz or xyzw");
    Scatter scatter = scatter_of(message, traits, mode == 1 ? 16 : 8, 4);
    scatter.elements = elements;
    apply_header_mask(message);
    transfer(&scatter, traits);
}

static Scatter offset_scatter(Message *message, unsigned memory_bytes)
{
    Scatter scatter = scatter_of(message, 0, 8 << descriptor_field(message, 8, 8), memory_bytes);
    scatter.global_offset = has_header(message) ? header_dword(message, 2) : 0;
    return scatter;
}

static void byte_scattered(Message *message, unsigned traits)
{
    unsigned size = 1 << descriptor_field(message, 11, 10);
    if (size > 4)
        unknown_message(message);
    Scatter scatter = offset_scatter(message, size);
    scatter.alignment = 1;
    transfer(&scatter, traits);
}

static void dword_scattered(Message *message, unsigned traits)
{
    if (descriptor_field(message, 11, 9) != 1)
        unknown_message(message);
    Scatter scatter = offset_scatter(message, 4);
    scatter.address_scale = 4;
    transfer(&scatter, traits);
}

static void a64_scattered(Message *message, unsigned traits)
{
    enum { BYTES, DWORDS, QWORDS };
    unsigned kind = descriptor_field(message, 9, 8), count = 1 << descriptor_field(message, 11, 10);
    if (kind > QWORDS || (kind == BYTES && count > 4))
        unknown_message(message);
    Scatter scatter = scatter_of(message, traits, 8 << descriptor_field(message, 12, 12),
                                 kind == BYTES ? count : 4 * kind);
    if (kind == BYTES)
        scatter.alignment = 1;
    else
        scatter.elements = low_bits(count);
    transfer(&scatter, traits);
}

static void atomic_update(Message *message, unsigned traits)
{
    /* Bit 12 asks for 8 lanes; with 64-bit addresses there are always 8, and it asks for qwords. */
    bool bit_12 = descriptor_field(message, 12, 12);
    Atomic atomic = {descriptor_field(message, 11, 8), traits & WORDS ? 2 : 4, traits & FLOATS};
    if (traits == A64 && bit_12)
        atomic.size = 8;
    if (!atomic.operation || (atomic.is_float && atomic.operation > ATOMIC_FLOAT_COMPARE_WRITE))
        unknown_message(message);
    Scatter scatter = scatter_of(message, traits, traits & A64 || bit_12 ? 8 : 16, atomic.size);
    expect_elements(&scatter, atomic_operand_count(atomic), descriptor_field(message, 13, 13));
    apply_header_mask(message);
    scatter_update(&scatter, atomic);
}

/* A message with one address in its header, for a run of dwords. */
typedef struct {
    Space space;
    uint64_t address;
    unsigned alignment;
    unsigned first_byte, size; /* within the data registers */
    bool obeys_channels;       /* each dword belongs to a channel; they repeat in turn */
} Block;

static void transfer_block(const Block *block, unsigned traits)
{
    Message *message = block->space.message;
    if (!has_header(message))
        message_fault(message, "a block message needs a header");
    unsigned registers = registers_for(block->size);
    expect_lengths(message, 1 + (traits & WRITES ? registers : 0), traits & WRITES ? 0 : registers);
    unsigned lanes = sending(message)->lanes;
    if (block->obeys_channels)
        message->layout = (Layout){4, lanes};
    for (unsigned done = 0; done < block->size; done += 4) {
        unsigned at = block->first_byte + done, alignment = done ? 4 : block->alignment;
        if (block->obeys_channels && !(message->enabled >> at / 4 % lanes & 1))
            continue;
        if (traits & WRITES)
            space_write(&block->space, block->address + done, alignment,
                        message->payload + REGISTER_BYTES + at, 4);
        else
            space_read(&block->space, block->address + done, alignment, message->response + at, 4);
    }
}

static void set_oword_count(Block *block)
{
    enum { LOW_OWORD, HIGH_OWORD, EIGHT_OWORDS = 4 };
    unsigned code = descriptor_field(block->space.message, 10, 8);
    if (code > EIGHT_OWORDS)
        unknown_message(block->space.message);
    block->first_byte = code == HIGH_OWORD ? OWORD_BYTES : 0;
    block->size = code == LOW_OWORD ? OWORD_BYTES : OWORD_BYTES << (code - 1);
}

static void oword_block(Message *message, unsigned traits)
{
    Block block = {
        .space = space_for_offsets(message),
        .address = (uint32_t)(header_dword(message, 2) * (traits & UNALIGNED ? 1 : OWORD_BYTES)),
        .alignment = 4,
        .obeys_channels = traits & WRITES,
    };
    set_oword_count(&block);
    transfer_block(&block, traits);
}

static void a64_block(Message *message, unsigned traits)
{
    enum { ALIGNED_OWORDS, UNALIGNED_OWORDS, HWORDS = 3 };
    unsigned kind = descriptor_field(message, 12, 11), code = descriptor_field(message, 10, 8);
    Block block = {
        .space = space_for_addresses(message),
        .address = load_bytes(message->payload, 8),
        .alignment = kind == ALIGNED_OWORDS || traits & WRITES ? OWORD_BYTES : 4,
    };
    if (kind <= UNALIGNED_OWORDS)
        set_oword_count(&block);
    else if (kind == HWORDS && code >= 1 && code <= 4)
        block.size = REGISTER_BYTES << (code - 1);
    else
        unknown_message(message);
    transfer_block(&block, traits);
}

static void scratch_block(Message *message)
{
    Block block = {
        .space = space_for_scratch(message),
        .address = descriptor_field(message, 11, 0) * REGISTER_BYTES,
        .alignment = REGISTER_BYTES,
        .size = REGISTER_BYTES << descriptor_field(message, 13, 12),
        .obeys_channels = true,
    };
    if (sending(message)->lanes < MIN(block.size / 4, 16))
        message_fault(message, "a scratch block obeys the execution mask, so it "
                               "needs 8 channels for one register and 16 for more");
    transfer_block(&block, descriptor_field(message, 17, 17) ? WRITES : 0);
}

static void fence(Message *message, unsigned traits)
{
    (void)traits;
    answer_fence(message, descriptor_field(message, 13, 13),
                 descriptor_field(message, 7, 0) == SURFACE_LOCAL);
}

static void typed(Message *message, unsigned traits)
{
    typed_transfer(message, traits & WRITES);
}

static void typed_atomic(Message *message, unsigned traits)
{
    (void)traits;
    typed_update(message);
}

static void media_block(Message *message, unsigned traits)
{
    media_transfer(message, traits & WRITES);
}

typedef struct {
    void (*deliver)(Message *message, unsigned traits);
    unsigned traits;
} MessageType;

/* By port, and by bits 18:14 of the descriptor. */
static const MessageType types[][32] = {
    [PORT_CONSTANT] =
        {
            [0x00] = {oword_block, 0},
            [0x01] = {oword_block, UNALIGNED},
            [0x03] = {dword_scattered, 0},
        },
    [PORT_DATA0] =
        {
            [0x00] = {oword_block, 0},
            [0x01] = {oword_block, UNALIGNED},
            [0x03] = {dword_scattered, 0},
            [0x04] = {byte_scattered, 0},
            [0x07] = {fence, 0},
            [0x08] = {oword_block, WRITES},
            [0x0b] = {dword_scattered, WRITES},
            [0x0c] = {byte_scattered, WRITES},
        },
    [PORT_DATA1] =
        {
            [0x01] = {untyped, 0},
            [0x02] = {atomic_update, 0},
            [0x03] = {atomic_update, WORDS},
            [0x04] = {media_block, 0},
            [0x05] = {typed, 0},
            [0x06] = {typed_atomic, 0},
            [0x09] = {untyped, WRITES},
            [0x0a] = {media_block, WRITES},
            [0x0d] = {typed, WRITES},
            [0x10] = {a64_scattered, A64},
            [0x11] = {untyped, A64},
            [0x12] = {atomic_update, A64},
            [0x13] = {atomic_update, A64 | WORDS},
            [0x14] = {a64_block, A64},
            [0x15] = {a64_block, A64 | WRITES},
            [0x19] = {untyped, A64 | WRITES},
            [0x1a] = {a64_scattered, A64 | WRITES},
            [0x1b] = {atomic_update, FLOATS},
            [0x1d] = {atomic_update, A64 | FLOATS},
        },
};

void dataport_deliver(Message *message)
{
    unsigned port = sending(message)->function;
    const MessageType *type = &types[port][descriptor_field(message, 18, 14)];
    if (port == PORT_DATA0 && descriptor_field(message, 18, 18))
        scratch_block(message);
    else if (type->deliver)
        type->deliver(message, type->traits);
    else
        unknown_message(message);
}
