/* The math macros: math.invm and math.rsqtm start a division or a root, and madm refines it. */
#pragma once

#include "tools/sim/alu.h"

/* Computes the result from the sources. Returns the lanes that are done early: those whose result
 * is final already. */
uint32_t compute_macro(Thread *thread, Operation *operation, uint32_t enabled);

/* Follows compute_macro when the result has been converted to the destination's bits. */
void finish_macro(Thread *thread, const Operation *operation, uint32_t enabled);
