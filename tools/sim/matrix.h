/* dpas: destination = source 0 + source 2 x source 1, on whole registers. */
#pragma once

#include "tools/sim/thread.h"

/* Sets the footprint, which no region describes. */
void measure_matrices(Instruction *instruction);

/* The end of the registers that an operand needs, which may be less than its footprint. */
unsigned matrix_register_end(const Instruction *instruction, unsigned operand);

/* Returns the rule that is broken, or NULL. */
const char *broken_matrix_rule(const Model *model, const Instruction *instruction);

/* Runs the pair's dpas, scoreboard included. */
void matrix_execute(Pair *pair);
