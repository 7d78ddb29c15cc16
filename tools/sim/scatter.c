#include "tools/sim/scatter.h"

uint64_t lane_address(const Scatter *scatter, unsigned lane)
{
    const uint8_t *addresses = scatter->space.message->payload + scatter->address_start;
    uint64_t address =
        load_bytes(addresses + lane * scatter->address_bytes, scatter->address_bytes);
    if (scatter->address_bytes == 8)
        return address;
    return (uint32_t)((address + scatter->global_offset) * scatter->address_scale);
}

/* The rest of a slot is undefined. */
static void spoil_slot(const Scatter *scatter, uint8_t *slot)
{
    if (scatter->memory_bytes < 4)
        fill_with_garbage(scatter->space.message->thread->pair->launch,
                          slot + scatter->memory_bytes, 4 - scatter->memory_bytes);
}

void scatter_transfer(const Scatter *scatter, bool writes)
{
    Message *message = scatter->space.message;
    unsigned size = scatter->memory_bytes;
    message->layout = (Layout){slot_bytes(scatter), scatter->lanes};
    uint8_t *data = writes ? message->payload + scatter->data_start : message->response;
    FOR_BITS (lane, message->enabled) {
        uint64_t first = lane_address(scatter, lane);
        uint8_t *slot = data + lane * slot_bytes(scatter);
        for (unsigned element = 0; scatter->elements >> element; element++) {
            if (!(scatter->elements >> element & 1))
                continue;
            uint64_t address = first + element * size;
            if (writes) {
                space_write(&scatter->space, address, scatter->alignment, slot, size);
            } else {
                space_read(&scatter->space, address, scatter->alignment, slot, size);
                spoil_slot(scatter, slot);
            }
            slot += scatter->lanes * slot_bytes(scatter);
        }
    }
}

static void update_lane(const Scatter *scatter, Atomic atomic, unsigned lane)
{
    Message *message = scatter->space.message;
    unsigned slot = lane * slot_bytes(scatter);
    uint64_t operands[2] = {0}, memory = 0, address = lane_address(scatter, lane);
    const uint8_t *data = message->payload + scatter->data_start + slot;
    for (unsigned i = 0; i < atomic_operand_count(atomic); i++)
        operands[i] = load_bytes(data + i * scatter->lanes * slot_bytes(scatter), atomic.size);
    space_read(&scatter->space, address, atomic.size, &memory, atomic.size);
    uint64_t returned = atomic_apply(atomic, &memory, operands);
    space_write(&scatter->space, address, atomic.size, &memory, atomic.size);
    if (message->response_registers) {
        memcpy(message->response + slot, &returned, atomic.size);
        spoil_slot(scatter, message->response + slot);
    }
}

void scatter_update(const Scatter *scatter, Atomic atomic)
{
    Message *message = scatter->space.message;
    message->layout = (Layout){slot_bytes(scatter), scatter->lanes};
    FOR_BITS (lane, message->enabled)
        update_lane(scatter, atomic, lane);
}
