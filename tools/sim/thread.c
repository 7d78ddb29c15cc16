#include "tools/sim/thread.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

_Noreturn void fault(const Pair *pair, const char *format, ...)
{
    const Launch *launch = pair->launch;
    char rule[512], text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rule, sizeof rule, format, arguments);
    va_end(arguments);
    kernel_describe(launch->kernel, pair->ip, text, sizeof text);
    engine_fail("launch %u (code %016" PRIx64 "), group %u,%u,%u, thread %u, offset %#x `%s`: %s",
                launch->number, launch->kernel->hash, launch->group[0], launch->group[1],
                launch->group[2], pair->threads.items[0].index, pair->ip, text, rule);
}

static uint32_t combine_groups(uint32_t flags, unsigned size, bool needs_all)
{
    uint32_t result = 0;
    for (unsigned first = 0; first < MAX_LANES; first += size) {
        uint32_t group = low_bits(size) << first;
        if (needs_all ? (flags & group) == group : (flags & group) != 0)
            result |= group;
    }
    return result;
}

uint32_t predicated_channels(const Thread *thread, const Instruction *instruction)
{
    if (!instruction->predicate)
        return ~instruction->excluded_channels;
    const uint8_t *registers = thread->registers + AT_FLAGS;
    unsigned shift = instruction->flag % 2 * 16;
    uint32_t both[] = {load_dword(registers) >> shift, load_dword(registers + 4) >> shift};
    uint32_t flags = both[instruction->flag / 2];
    if (instruction->predicate == PREDICATE_ANY_FLAG) {
        flags = both[0] | both[1];
    } else if (instruction->predicate == PREDICATE_ALL_FLAGS) {
        flags = both[0] & both[1];
    } else if (instruction->predicate >= PREDICATE_ANY2) {
        unsigned form = instruction->predicate - PREDICATE_ANY2;
        flags = combine_groups(flags, 2 << form / 2, form % 2);
    }
    return instruction->inverts_predicate ? ~flags : flags;
}

uint32_t launch_random(Launch *launch)
{
    launch->random ^= launch->random << 13;
    launch->random ^= launch->random >> 17;
    launch->random ^= launch->random << 5;
    return launch->random;
}

void fill_with_garbage(Launch *launch, void *memory, size_t size)
{
    const uint64_t step = 0x9e3779b97f4a7c15;
    uint64_t garbage = launch_random(launch) * step;
    uint8_t *bytes = memory;
    for (; size >= sizeof garbage; size -= sizeof garbage, bytes += sizeof garbage) {
        memcpy(bytes, &garbage, sizeof garbage);
        garbage += step;
    }
    memcpy(bytes, &garbage, size);
}
