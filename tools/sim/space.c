#include "tools/sim/space.h"

#include <inttypes.h>

enum { LINE_BYTES = 64, SURFACE_TYPE_BUFFER = 4, SURFACE_TYPE_NULL = 7 };

static Surface read_surface(const Pair *pair, unsigned index)
{
    Engine *engine = pair->launch->engine;
    uint64_t base = engine->bases.surface;
    uint32_t entry, state[10];
    if (!virtual_read(&engine->pages, base + pair->launch->binding_table + 4 * index, &entry, 4) ||
        !virtual_read(&engine->pages, base + (entry & ~low_bits(6)), state, sizeof state))
        fault(pair, "wild address: the binding table has no surface %u", index);
    unsigned type = field(state[0], 31, 29);
    if (type == SURFACE_TYPE_NULL)
        return (Surface){.is_known = true};
    if (type != SURFACE_TYPE_BUFFER)
        fault(pair, "unknown message: surface %u is not a buffer, and images are not simulated",
              index);
    uint32_t last =
        field(state[2], 6, 0) | field(state[2], 29, 16) << 7 | field(state[3], 31, 21) << 21;
    return (Surface){true, load_bytes(&state[8], 8), (uint64_t)last + 1};
}

/* Stateless offsets count from the general state base, where the runtime puts only scratch space,
 * and from a pointer in the header. */
static Space general_state(Message *message)
{
    const Engine *engine = message->thread->pair->launch->engine;
    uint64_t base = has_header(message) ? header_dword(message, 5) & ~low_bits(10) : 0;
    if (!engine->scratch_bytes)
        return (Space){message, SPACE_VIRTUAL, engine->bases.general + base, 0};
    return (Space){message, SPACE_SCRATCH, base - (message->thread->dispatch_word & ~low_bits(10)),
                   engine->scratch_bytes};
}

Space space_for_offsets(Message *message)
{
    Launch *launch = message->thread->pair->launch;
    unsigned index = descriptor_field(message, 7, 0);
    if (index == SURFACE_STATELESS || index == SURFACE_INCOHERENT)
        return general_state(message);
    message->is_local = index == SURFACE_LOCAL;
    if (message->is_local)
        return (Space){message, SPACE_LOCAL, 0, launch->local_bytes};
    if (index >= BINDING_TABLE_SIZE)
        unknown_message(message);
    Surface *surface = &launch->surfaces[index];
    if (!surface->is_known)
        *surface = read_surface(message->thread->pair, index);
    return (Space){message, SPACE_SURFACE, surface->base, surface->size};
}

Space space_for_addresses(Message *message)
{
    unsigned index = descriptor_field(message, 7, 0);
    if (index != SURFACE_STATELESS && index != SURFACE_INCOHERENT)
        fault(message->thread->pair, "message rule: 64-bit addresses need surface 255 or 253");
    return (Space){message, SPACE_VIRTUAL, 0, 0};
}

Space space_for_scratch(Message *message)
{
    Space space = general_state(message);
    if (space.kind != SPACE_SCRATCH)
        fault(message->thread->pair, "wild address: the kernel declares no scratch space");
    return space;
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
    const Thread *thread = space->message->thread;
    const Pair *pair = thread->pair;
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
    copy((is_local ? pair->launch->local_memory : thread->scratch) + address, to, from, size);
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
