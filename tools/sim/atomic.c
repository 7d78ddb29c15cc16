#include "tools/sim/atomic.h"

#include "lib/memory.h"
#include "tools/sim/bits.h"

#include <math.h>

unsigned atomic_operand_count(Atomic atomic)
{
    if (atomic.is_float)
        return atomic.operation == ATOMIC_FLOAT_COMPARE_WRITE ? 2 : 1;
    switch (atomic.operation) {
    case ATOMIC_COMPARE_WRITE: return 2;
    case ATOMIC_INCREMENT:
    case ATOMIC_DECREMENT:
    case ATOMIC_PREDECREMENT:
    case ATOMIC_LOAD: return 0;
    default: return 1;
    }
}

static uint64_t update_float(unsigned operation, uint64_t old, const uint64_t *operands)
{
    float stored, given;
    memcpy(&stored, &old, sizeof stored);
    memcpy(&given, operands, sizeof given);
    if (operation == ATOMIC_FLOAT_COMPARE_WRITE)
        return stored == given ? operands[1] : old;
    if (operation >= ATOMIC_FLOAT_ADD) {
        stored += operation == ATOMIC_FLOAT_ADD ? given : -given;
        return load_dword(&stored);
    }
    bool is_better = operation == ATOMIC_FLOAT_MAX ? given > stored : given < stored;
    return is_better || isnan(stored) ? operands[0] : old;
}

static uint64_t update_integer(Atomic atomic, uint64_t old, const uint64_t *operands)
{
    uint64_t value = operands[0];
    bool is_less = sign_extend(value, 8 * atomic.size) < sign_extend(old, 8 * atomic.size);
    switch (atomic.operation) {
    case ATOMIC_AND: return old & value;
    case ATOMIC_OR: return old | value;
    case ATOMIC_XOR: return old ^ value;
    case ATOMIC_MOVE: return value;
    case ATOMIC_INCREMENT: return old + 1;
    case ATOMIC_ADD: return old + value;
    case ATOMIC_SUBTRACT: return old - value;
    case ATOMIC_REVERSE_SUBTRACT: return value - old;
    case ATOMIC_SIGNED_MAX: return is_less ? old : value;
    case ATOMIC_SIGNED_MIN: return is_less ? value : old;
    case ATOMIC_UNSIGNED_MAX: return MAX(old, value);
    case ATOMIC_UNSIGNED_MIN: return MIN(old, value);
    case ATOMIC_COMPARE_WRITE: return old == value ? operands[1] : old;
    case ATOMIC_LOAD: return old;
    default: return old - 1;
    }
}

uint64_t atomic_apply(Atomic atomic, uint64_t *memory, const uint64_t *operands)
{
    uint64_t old = *memory;
    *memory = atomic.is_float ? update_float(atomic.operation, old, operands)
                              : update_integer(atomic, old, operands);
    return atomic.operation == ATOMIC_PREDECREMENT ? *memory : old;
}
