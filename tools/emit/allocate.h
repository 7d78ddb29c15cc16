/* Allocation of vector registers. */
#pragma once

#include "tools/emit/mir.h"

enum { MAX_VECTORS = MAX_GRFS, NO_REGISTER = -1 };

/* Which variable each register holds where a block starts and ends. A live variable that is in
 * none is in its slot. */
typedef struct {
    VariableId *entry, *exit;
} BlockRegisters;

/* next_use.c: the eviction policy. */
typedef struct {
    uint32_t *first, *positions; /* each variable's uses, in order, up to the next one's first */
} Uses;

Uses find_uses(Kernel *kernel);

/* How far a lane in `block` has to go from `position` to a use of the variable. Leaving a loop
 * counts as LOOP_EXIT_DISTANCE. */
uint64_t distance_to_use(const Kernel *kernel, const Uses *uses, VariableId id, int block,
                         uint32_t position);
#define LOOP_EXIT_DISTANCE (UINT64_C(1) << 32)

/* edges.c: places the spilled variables, stores them, and joins the blocks with copies. */
void connect_blocks(Kernel *kernel, BlockRegisters *const registers[SIZES]);

static inline Operand vector_place(Size size, int index)
{
    return make_operand(size == WIDE ? FILE_WIDE : FILE_VECTOR, index);
}

Operand scalar_place(const Kernel *kernel, VariableId id);
