/* The operations of atomic messages. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Numbered as the data port does; it lacks the load, and the sums of floats. */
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
    ATOMIC_LOAD,
};

enum {
    ATOMIC_FLOAT_MAX = 1,
    ATOMIC_FLOAT_MIN,
    ATOMIC_FLOAT_COMPARE_WRITE,
    ATOMIC_FLOAT_ADD,
    ATOMIC_FLOAT_SUBTRACT
};

typedef struct {
    unsigned operation;
    unsigned size;
    bool is_float;
} Atomic;

/* How many values each lane sends. */
unsigned atomic_operand_count(Atomic atomic);

/* Updates `memory`, and returns what the lane gets back. */
uint64_t atomic_apply(Atomic atomic, uint64_t *memory, const uint64_t *operands);
