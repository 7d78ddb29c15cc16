#include "tools/sim/atomic.h"

#include "lib/memory.h"
#include "tools/sim/bits.h"

#include <math.h>

enum {
    ATOMIC_AND = 1,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MOVE,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_REVERSE_SUBTRACT,
    ATOMIC_SIGNED_MAX,
    ATOMIC_SIGNED_MIN,
    ATOMIC_UNSIGNED_MAX,
    ATOMIC_UNSIGNED_MIN,
    ATOMIC_COMPARE_WRITE,
    ATOMIC_PREDECREMENT,
};

enum { ATOMIC_FLOAT_MAX = 1, ATOMIC_FLOAT_MIN, ATOMIC_FLOAT_COMPARE_WRITE };

int atomic_operand_count(Atomic atomic)
{
    if (!atomic.operation || (atomic.is_float && atomic.operation > ATOMIC_FLOAT_COMPARE_WRITE))
        return -1;
    if (atomic.operation == (atomic.is_float ? ATOMIC_FLOAT_COMPARE_WRITE : ATOMIC_COMPARE_WRITE))
        return 2;
    return atomic.operation != ATOMIC_INCREMENT && atomic.operation != ATOMIC_DECREMENT &&
           atomic.operation != ATOMIC_PREDECREMENT;
}

static uint64_t update_float(unsigned operation, uint64_t old, const uint64_t *operands)
{
    float stored, given;
    memcpy(&stored, &old, sizeof stored);
    memcpy(&given, operands, sizeof given);
    if (operation == ATOMIC_FLOAT_COMPARE_WRITE)
        return stored == given ? operands[1] : old;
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
