/* Control flow. */
#pragma once

#include "tools/sim/thread.h"

/* Runs the pair's branch instruction, and returns the offset of the next instruction. */
uint32_t branch_execute(Pair *pair);
