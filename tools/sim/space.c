#include "tools/sim/space.h"

#include <inttypes.h>

enum { LINE_BYTES = 64, STATE_BYTES = 64, FORMAT_RAW = 0x1ff };

static SurfaceState read_state(const Pair *pair, uint32_t offset)
{
    Engine *engine = pair->launch->engine;
    SurfaceState state = {.is_known = true};
    if (!virtual_read(&engine->pages, engine->bases.surface + offset, state.words,
                      sizeof state.words))
        fault(pair, "wild address: there is no surface state at offset %#x", offset);
    return state;
}

const SurfaceState *bound_state(const Pair *pair, unsigned index)
{
    Launch *launch = pair->launch;
    Engine *engine = launch->engine;
    SurfaceState *state = &launch->surfaces[index];
    if (state->is_known)
        return state;
    uint64_t tables =
        engine->has_binding_table_pool ? engine->bases.binding_tables : engine->bases.surface;
    uint32_t entry;
    if (!virtual_read(&engine->pages, tables + launch->binding_table + 4 * index, &entry, 4))
        fault(pair, "wild address: the binding table has no surface %u", index);
    *state = read_state(pair, entry & ~low_bits(6));
    return state;
}

uint64_t buffer_elements(const uint32_t *state)
{
    uint32_t last =
        field(state[2], 6, 0) | field(state[2], 29, 16) << 7 | field(state[3], 31, 21) << 21;
    return (uint64_t)last + 1;
}

static Space surface_space(Message *message, const uint32_t *state)
{
    unsigned type = field(state[0], 31, 29);
    if (type == SURFACE_TYPE_NULL)
        return (Space){.message = message, .kind = SPACE_SURFACE};
    if (type != SURFACE_TYPE_BUFFER || field(state[0], 26, 18) != FORMAT_RAW)
        message_fault(message, "the surface is an image, not a buffer");
    return (Space){message, SPACE_SURFACE, load_bytes(&state[8], 8), buffer_elements(state), NULL};
}

/* The pointer counts surface states from bit 10, and the second slot's follows the first's. */
static uint32_t scratch_state(const Engine *engine, unsigned slot)
{
    return ((engine->scratch_pointer >> 10) + slot) * STATE_BYTES;
}

void measure_scratch(Launch *launch)
{
    Engine *engine = launch->engine;
    launch->scratch_bytes[0] = engine->scratch_bytes;
    if (!launch->model->has_scratch_surfaces || !engine->scratch_pointer)
        return;
    for (unsigned slot = 0; slot < SCRATCH_SLOTS; slot++) {
        uint32_t state[SURFACE_DWORDS];
        engine_read(engine, engine->bases.surface + scratch_state(engine, slot), state,
                    sizeof state, "the scratch surface");
        if (field(state[0], 31, 29) == SURFACE_TYPE_SCRATCH && load_bytes(&state[8], 8))
            launch->scratch_bytes[slot] = field(state[3], 17, 0) + 1; /* its pitch */
    }
}

static Space scratch_space(Message *message, unsigned slot, uint64_t base)
{
    const Thread *thread = message->thread;
    const uint32_t *sizes = thread->pair->launch->scratch_bytes;
    if (!sizes[slot])
        fault(thread->pair, "wild address: the kernel declares no scratch space");
    return (Space){message, SPACE_SCRATCH, base, sizes[slot], thread->scratch + slot * sizes[0]};
}

static uint64_t header_pointer(const Message *message)
{
    return has_header(message) ? header_dword(message, 5) & ~low_bits(10) : 0;
}

Space space_for_scratch(Message *message)
{
    uint64_t base = header_pointer(message) - (message->thread->dispatch_word & ~low_bits(10));
    if (base && message->thread->pair->launch->model->has_scratch_surfaces)
        message_fault(message, "the header lacks the scratch surface of r0.5");
    return scratch_space(message, 0, base);
}

/* Stateless offsets count from the general state base, and from a pointer in the header. The
 * runtime puts either scratch space or payloads there. */
static Space general_state(Message *message)
{
    const Engine *engine = message->thread->pair->launch->engine;
    if (engine->scratch_bytes)
        return space_for_scratch(message);
    return (Space){message, SPACE_VIRTUAL, engine->bases.general + header_pointer(message), 0,
                   NULL};
}

Space space_in_table(Message *message, unsigned index)
{
    const Pair *pair = message->thread->pair;
    if (index == SURFACE_STATELESS || index == SURFACE_INCOHERENT)
        return general_state(message);
    message->is_local = index == SURFACE_LOCAL;
    if (message->is_local)
        return (Space){message, SPACE_LOCAL, 0, pair->launch->local_bytes,
                       pair->launch->local_memory};
    if (index >= BINDING_TABLE_SIZE)
        unknown_message(message);
    return surface_space(message, bound_state(pair, index)->words);
}

Space space_for_state(Message *message)
{
    const Pair *pair = message->thread->pair;
    const Engine *engine = pair->launch->engine;
    uint32_t offset =
        (message->extended >> (pair->instruction->has_whole_offset ? 6 : 12)) * STATE_BYTES;
    for (unsigned slot = 0; slot < SCRATCH_SLOTS; slot++)
        if (engine->scratch_pointer && offset == scratch_state(engine, slot))
            return scratch_space(message, slot, 0);
    SurfaceState state = read_state(pair, offset);
    return surface_space(message, state.words);
}

Space space_for_offsets(Message *message)
{
    unsigned index = descriptor_field(message, 7, 0);
    if (index == SURFACE_BY_STATE && message->thread->pair->launch->model->has_scratch_surfaces)
        return space_for_state(message);
    return space_in_table(message, index);
}

Space space_for_addresses(Message *message)
{
    unsigned index = descriptor_field(message, 7, 0);
    if (index != SURFACE_STATELESS && index != SURFACE_INCOHERENT)
        message_fault(message, "64-bit addresses need surface 255 or 253");
    return (Space){.message = message, .kind = SPACE_VIRTUAL};
}

static void count_line(Message *message, uint64_t address)
{
    uint64_t line = address / LINE_BYTES;
    for (unsigned i = message->line_count; i--;)
        if (message->lines[i] == line)
            return;
    if (message->line_count < MAX_LINES)
        message->lines[message->line_count++] = line;
}

static void copy(uint8_t *memory, uint8_t *to, const uint8_t *from, unsigned size)
{
    if (size == 4) /* nearly always, and then it needs no call */
        memcpy(to ? to : memory, from ? from : memory, 4);
    else
        memcpy(to ? to : memory, from ? from : memory, size);
}

static void access_virtual(const Pair *pair, uint64_t address, uint8_t *to, const uint8_t *from,
                           unsigned size)
{
    Pages *pages = &pair->launch->engine->pages;
    uint8_t *memory = virtual_find(pages, address);
    if (memory && address % PAGE_BYTES + size <= PAGE_BYTES)
        copy(memory, to, from, size);
    else if (!(to ? virtual_read(pages, address, to, size)
                  : virtual_write(pages, address, from, size)))
        fault(pair, "wild address: %#" PRIx64 " is not mapped", address);
}

/* Either `to` or `from` is NULL. */
static void access_space(const Space *space, uint64_t offset, unsigned alignment, uint8_t *to,
                         const uint8_t *from, unsigned size)
{
    const Pair *pair = space->message->thread->pair;
    uint64_t address = space->base + offset;
    /* The hardware ignores high bits here, and IGC sets one to tell offset 0 from a null pointer.
     */
    if (space->kind == SPACE_LOCAL)
        address &= low_bits(28);
    if (address & (alignment - 1))
        fault(pair, "misaligned address: %#" PRIx64 " is not a multiple of %u", address, alignment);
    if (space->kind == SPACE_SURFACE && offset + size > space->size) {
        if (to)
            memset(to, 0, size);
        return;
    }
    count_line(space->message, address);
    if (space->kind == SPACE_SURFACE || space->kind == SPACE_VIRTUAL) {
        access_virtual(pair, address, to, from, size);
        return;
    }
    bool is_local = space->kind == SPACE_LOCAL;
    if (address > space->size || address + size > space->size)
        fault(pair, "wild address: offset %" PRId64 " is outside the %" PRIu64 " bytes of %s",
              (int64_t)address, space->size, is_local ? "local memory" : "scratch space");
    copy(space->memory + address, to, from, size);
}

void space_read(const Space *space, uint64_t address, unsigned alignment, void *data, unsigned size)
{
    access_space(space, address, alignment, data, NULL, size);
}

void space_write(const Space *space, uint64_t address, unsigned alignment, const void *data,
                 unsigned size)
{
    access_space(space, address, alignment, NULL, data, size);
}
