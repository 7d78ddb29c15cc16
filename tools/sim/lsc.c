/* Descriptor layouts are those of IGA's MessageDecoderLSC.cpp. The first payload holds the
 * addresses, and the second the data. */
#include "tools/sim/lsc.h"

#include "tools/sim/scatter.h"

enum { LOAD = 0x00, LOAD_QUAD = 0x02, STORE = 0x04, STORE_QUAD = 0x06, FENCE = 0x1f };
enum { ADDRESS_FLAT, ADDRESS_BINDLESS, ADDRESS_STATE, ADDRESS_TABLE };
enum { FEWEST_LANES = 8, MOST_LANES = 16, LONGEST_LANE_VECTOR = 8 };

/* By bits 5:0 of the descriptor. */
static const Atomic atomics[64] = {
    [0x08] = {.operation = ATOMIC_INCREMENT},
    [0x09] = {.operation = ATOMIC_DECREMENT},
    [0x0a] = {.operation = ATOMIC_LOAD},
    [0x0b] = {.operation = ATOMIC_MOVE},
    [0x0c] = {.operation = ATOMIC_ADD},
    [0x0d] = {.operation = ATOMIC_SUBTRACT},
    [0x0e] = {.operation = ATOMIC_SIGNED_MIN},
    [0x0f] = {.operation = ATOMIC_SIGNED_MAX},
    [0x10] = {.operation = ATOMIC_UNSIGNED_MIN},
    [0x11] = {.operation = ATOMIC_UNSIGNED_MAX},
    [0x12] = {.operation = ATOMIC_COMPARE_WRITE},
    [0x13] = {.operation = ATOMIC_FLOAT_ADD, .is_float = true},
    [0x14] = {.operation = ATOMIC_FLOAT_SUBTRACT, .is_float = true},
    [0x15] = {.operation = ATOMIC_FLOAT_MIN, .is_float = true},
    [0x16] = {.operation = ATOMIC_FLOAT_MAX, .is_float = true},
    [0x17] = {.operation = ATOMIC_FLOAT_COMPARE_WRITE, .is_float = true},
    [0x18] = {.operation = ATOMIC_AND},
    [0x19] = {.operation = ATOMIC_OR},
    [0x1a] = {.operation = ATOMIC_XOR},
};

static Space space_of(Message *message, unsigned address_bytes)
{
    unsigned type = descriptor_field(message, 30, 29);
    bool is_local = sending(message)->function == PORT_LSC_LOCAL;
    require(message, address_bytes < 8 || (type == ADDRESS_FLAT && !is_local),
            "only flat global addresses have 64 bits");
    require(message, type == ADDRESS_FLAT || !is_local, "local memory has flat addresses");
    switch (type) {
    case ADDRESS_FLAT:
        if (address_bytes == 8)
            return (Space){.message = message, .kind = SPACE_VIRTUAL};
        return space_in_table(message, is_local ? SURFACE_LOCAL : SURFACE_STATELESS);
    case ADDRESS_STATE: return space_for_state(message);
    case ADDRESS_TABLE:
        require(message, message->extended >> 24 != SURFACE_LOCAL,
                "local memory has a port of its own");
        return space_in_table(message, message->extended >> 24);
    default: unknown_message(message);
    }
}

static Scatter scatter_of(Message *message)
{
    /* d8 and d16 exist only for two-dimensional blocks; d8u32 and d16u32 follow d32 and d64. */
    static const uint8_t sizes[8] = {[2] = 4, [3] = 8, [4] = 1, [5] = 2};
    unsigned size = sizes[descriptor_field(message, 11, 9)];
    unsigned address_bytes = 1 << descriptor_field(message, 8, 7);
    if (!size || address_bytes == 1)
        unknown_message(message);
    require(message, sending(message)->lanes <= MOST_LANES, "it has at most 16 channels");
    return (Scatter){
        .space = space_of(message, address_bytes),
        .lanes = MAX(sending(message)->lanes, FEWEST_LANES),
        .data_start = message->first_registers * REGISTER_BYTES,
        .address_bytes = address_bytes,
        .address_scale = 1,
        .elements = 1,
        .memory_bytes = size,
        .alignment = size,
    };
}

/* The registers for `count` elements of each lane. A lone element of a few lanes may leave out
 * the register that no lane reaches, so there the `stated` length counts too. */
static unsigned lane_registers(const Scatter *scatter, unsigned count, unsigned bytes,
                               unsigned stated)
{
    unsigned reached = registers_for(sending(scatter->space.message)->lanes * bytes);
    return count == 1 && stated == reached ? reached
                                           : count * registers_for(scatter->lanes * bytes);
}

static void expect_parts(const Message *message, unsigned addresses, unsigned sent,
                         unsigned returned)
{
    expect_lengths(message, addresses + sent, returned);
    require(message, message->first_registers == addresses,
            "the first payload holds the addresses, and the second the data");
}

static void expect_elements(const Scatter *scatter, unsigned sent, unsigned returned)
{
    const Message *message = scatter->space.message;
    unsigned first = message->first_registers, slot = slot_bytes(scatter);
    expect_parts(message, lane_registers(scatter, 1, scatter->address_bytes, first),
                 lane_registers(scatter, sent, slot, message->payload_registers - first),
                 lane_registers(scatter, returned, slot, message->response_registers));
}

/* A load without a response only fills the cache. */
static bool is_prefetch(const Message *message, bool writes)
{
    return !writes && !message->response_registers;
}

static void transfer_lanes(Scatter *scatter, bool writes)
{
    const Message *message = scatter->space.message;
    unsigned count = __builtin_popcount(scatter->elements);
    require(message, scatter->elements == 1 || scatter->memory_bytes >= 4,
            "a vector has dwords or qwords");
    if (scatter->elements == 1 && scatter->memory_bytes <= 4)
        scatter->alignment = 1;
    if (is_prefetch(message, writes)) {
        expect_elements(scatter, 0, 0);
        return;
    }
    expect_elements(scatter, writes ? count : 0, writes ? 0 : count);
    scatter_transfer(scatter, writes);
}

/* One address, for elements that lie side by side in the registers too. */
static void transfer_transposed(const Scatter *scatter, unsigned count, bool writes)
{
    Message *message = scatter->space.message;
    unsigned size = scatter->memory_bytes, registers = registers_for(count * size);
    require(message, sending(message)->lanes == 1 && size >= 4,
            "a transposed block has one channel, and dwords or qwords");
    if (is_prefetch(message, writes))
        count = registers = 0;
    expect_parts(message, 1, writes ? registers : 0, writes ? 0 : registers);
    uint64_t address = lane_address(scatter, 0);
    for (unsigned at = 0; at < count * size; at += size) {
        if (writes)
            space_write(&scatter->space, address + at, size,
                        message->payload + scatter->data_start + at, size);
        else
            space_read(&scatter->space, address + at, size, message->response + at, size);
    }
}

static void transfer_vector(Message *message, bool writes)
{
    static const uint8_t counts[8] = {1, 2, 3, 4, 8, 16, 32, 64};
    unsigned count = counts[descriptor_field(message, 14, 12)];
    Scatter scatter = scatter_of(message);
    if (descriptor_field(message, 15, 15)) {
        transfer_transposed(&scatter, count, writes);
        return;
    }
    require(message, count <= LONGEST_LANE_VECTOR, "only a transposed block has over 8 elements");
    scatter.elements = low_bits(count);
    transfer_lanes(&scatter, writes);
}

static void transfer_quad(Message *message, bool writes)
{
    Scatter scatter = scatter_of(message);
    scatter.elements = descriptor_field(message, 15, 12);
    require(message, scatter.elements && scatter.memory_bytes == 4, "a quad has 1 to 4 dwords");
    transfer_lanes(&scatter, writes);
}

static void update(Message *message, Atomic atomic)
{
    Scatter scatter = scatter_of(message);
    atomic.size = scatter.memory_bytes;
    if (atomic.size == 1 || (atomic.is_float && atomic.size != 4))
        unknown_message(message);
    require(message, !descriptor_field(message, 15, 12), "an atomic has one element for each lane");
    expect_elements(&scatter, atomic_operand_count(atomic), message->response_registers != 0);
    scatter_update(&scatter, atomic);
}

void lsc_deliver(Message *message)
{
    unsigned operation = descriptor_field(message, 5, 0);
    if (sending(message)->function == PORT_LSC_TYPED && operation != FENCE)
        unknown_message(message);
    switch (operation) {
    case LOAD:
    case STORE: transfer_vector(message, operation == STORE); break;
    case LOAD_QUAD:
    case STORE_QUAD: transfer_quad(message, operation == STORE_QUAD); break;
    case FENCE:
        answer_fence(message, message->response_registers != 0,
                     sending(message)->function == PORT_LSC_LOCAL);
        break;
    default:
        if (!atomics[operation].operation)
            unknown_message(message);
        update(message, atomics[operation]);
    }
}
