/* The operations of atomic messages. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned operation; /* bits 11:8 of the descriptor */
    unsigned size;
    bool is_float;
} Atomic;

/* How many values each lane sends, or -1 for an unknown operation. */
int atomic_operand_count(Atomic atomic);

/* Updates `memory`, and returns what the lane gets back. */
uint64_t atomic_apply(Atomic atomic, uint64_t *memory, const uint64_t *operands);
