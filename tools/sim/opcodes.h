/* The opcodes that the simulator runs, and what each accepts. */
#pragma once

#include "tools/sim/instruction.h"

enum {
    TAKES_INTEGERS = 1 << 0,
    TAKES_FLOATS = 1 << 1,
    IS_LOGIC = 1 << 2,          /* a source's minus sign is a bitwise not */
    ONLY_DWORDS = 1 << 3,       /* of all integer types */
    NO_MODIFIERS = 1 << 4,      /* neither on the sources nor saturation */
    READS_ACCUMULATOR = 1 << 5, /* without naming it */
    CHOOSES = 1 << 6,           /* its condition picks a source and sets no flag */
    COMPARES = 1 << 7,          /* its condition is about the sources, not the result */
    TAKES_64_BITS = 1 << 8,     /* on a device that has such types */
};

typedef struct {
    uint16_t kind, traits;
} OpcodeFacts;

extern const OpcodeFacts opcode_facts[OP_COUNT];

static inline bool has_trait(const Instruction *instruction, unsigned trait)
{
    return opcode_facts[instruction->opcode].traits & trait;
}

/* An instruction that chooses uses its condition itself. */
static inline bool sets_flag(const Instruction *instruction)
{
    return instruction->condition && !has_trait(instruction, CHOOSES);
}
