/* Choosing the SIMD width and the register mode, from the pressure before allocation. */
#pragma once

#include "tools/emit/mir.h"

/* The largest instruction's needs, and room to move. */
enum { MIN_NARROW = 10, MIN_WIDE = 4 };

/* From the command line; `simd` is 0 to let the kernel decide. */
typedef struct {
    unsigned simd, vectors;
} Limits;

void choose_width(Kernel *kernel, Limits limits);

/* How many vector registers of each size there are to be. */
Pressure divide_registers(const Kernel *kernel, Limits limits);

/* The fewest that would gain something: SIMD16, or less spilling. 0 if there is no need. */
int registers_to_free(const Kernel *kernel);

void spread_scalars(Kernel *kernel); /* over registers that the vectors can spare */

/* Whether the registers left at the chosen width hold the peak pressure. */
bool fits(const Kernel *kernel, unsigned simd, Limits limits);

/* Whether they hold the largest message, and room to move. */
bool has_room_for_vectors(const Kernel *kernel);
