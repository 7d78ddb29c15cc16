/* Arithmetic, logic and math instructions: alu.c, with integer.c and float.c. */
#pragma once

#include "tools/sim/operand.h"

/* Runs the pair's instruction in one of its threads. */
void alu_execute(Thread *thread);

/* An instruction's work in one thread. */
typedef struct {
    const Instruction *instruction;
    uint32_t control; /* cr0.0 */
    Lanes sources[3];
    /* What mac and mach add to; then what mach, addc and subb leave in it, or the remainders. */
    Lanes accumulator;
    Lanes result;
} Operation;

/* `lane` is each lane of `operation`, enabled or not. */
#define EACH_LANE(statement)                                                                       \
    for (unsigned lane = 0, lanes = operation->instruction->lanes; lane < lanes; lane++) {         \
        statement;                                                                                 \
    }

/* Each computes the result from sources to which the modifiers have been applied. */
void compute_integers(Operation *operation);
void compute_floats(Operation *operation);

/* Convert between the bits of a float type and doubles, as cr0 says. */
void unpack_floats(const Operation *operation, const Operand *operand, Lanes *values);
void pack_floats(const Operation *operation, const Operand *operand, Lanes *values);

/* Between a float's bits and its value. These keep denormals, and round as the host does. */
double from_single(uint32_t bits);
double from_half(uint32_t bits);
uint32_t to_single(double value);
uint32_t to_half(double value);

/* Turns a denormal float into a zero of its sign. */
uint32_t flush_single(uint32_t bits);

/* Makes the host round as cr0 says; 0 restores the default. */
void set_rounding(uint32_t control);

enum {
    CONTROL_ALTERNATIVE = 1 << 0,
    CONTROL_ROUNDING = 3 << 4,
    CONTROL_DOUBLE_DENORMALS = 1 << 6,
    CONTROL_SINGLE_DENORMALS = 1 << 7,
    CONTROL_HALF_DENORMALS = 1 << 10,
};
