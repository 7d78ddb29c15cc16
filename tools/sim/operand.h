/* Reading and writing an instruction's operands, all lanes at once. Integers are held as int64_t
 * and floats as double, which is exact for every type. */
#pragma once

#include "tools/sim/thread.h"

typedef union {
    int64_t integers[MAX_LANES];
    double floats[MAX_LANES];
} Lanes;

/* The value that the low bits have in the operand's type. */
static inline int64_t extend(const Operand *operand, uint64_t bits)
{
    unsigned unused = 64 - 8 * operand->size;
    return operand->is_signed ? sign_extend(bits, 8 * operand->size)
                              : (int64_t)(bits << unused >> unused);
}

/* The operand's elements as integers; those of a float are its bits. No modifier is applied. An
 * indirect operand is read only for `enabled` lanes. */
void read_bits(const Thread *thread, const Operand *operand, uint32_t enabled, Lanes *values);

/* Where in the thread's registers a lane's element is. */
unsigned lane_place(const Thread *thread, const Operand *operand, unsigned lane);

/* Writes the low bits of each enabled lane. */
void write_bits(Thread *thread, const Operand *operand, uint32_t enabled, const Lanes *values);

/* Whether an operand lies within the accumulators that can hold its type. */
bool fits_accumulator(const Pair *pair, const Operand *operand);

/* The accumulator elements that the running instruction uses without naming them. */
Operand implicit_accumulator(const Pair *pair);

void read_wide_accumulator(const Thread *thread, const Operand *accumulator, Lanes *values);

/* Widens the footprint by the registers that the indirect operands reach in this thread. */
void add_indirect_spans(const Thread *thread, Footprint *footprint);
