/* What a kernel's source says about it, which clang keeps as metadata. */
#pragma once

#include "lib/ir/ir.h"

/* Operand `index` of the kernel's metadata of that name, or NULL. */
Value metadata_operand(Value kernel, const char *name, unsigned index);

/* Reads up to three numbers from the same, and returns how many there were. */
unsigned kernel_numbers(Value kernel, const char *name, uint64_t numbers[3]);

bool is_simd_width(uint64_t lanes);

/* The lanes that a thread must have, or 0 if emit may choose. */
unsigned required_simd_width(Value kernel);
