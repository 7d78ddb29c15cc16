/* What a kernel asks for: its sizes, its images and samplers, and its subroutines. */
#pragma once

#include "lib/ir/metadata.h"

/* Reads up to three numbers from the kernel's metadata of that name, and returns how many there
 * were. */
unsigned kernel_numbers(Value kernel, const char *name, uint64_t numbers[3]);

/* A type of image, or the sampler. */
typedef struct {
    const char *type, *runtime_name;
    unsigned axes; /* of its coordinates, with the layer; 0 for the sampler */
} ObjectKind;

/* NULL for an argument that is neither. */
const ObjectKind *object_kind(Value kernel, unsigned index);
char object_access(Value kernel, unsigned index); /* a letter as in ACCESS_ATTRIBUTE */

/* A subroutine is a kernel with this attribute, which only gen.call starts. It follows its callers
 * in the module. */
#define SUBROUTINE_ATTRIBUTE "gen.subroutine"
bool is_subroutine(Value function);

/* One for each gen.call. To be freed. */
Values callees_of(Value kernel);

/* Private memory is the arguments of calls, then each routine's own, above its callers'. */
void reserve_for_arguments(Value kernel);
void place_callees_above(Value kernel);

/* Kernel attribute: each work-item is a thread, and all its eight lanes are always on. */
#define EXPLICIT_ATTRIBUTE "gen.explicit"
bool is_explicit(Value kernel);

/* Such kernels come in modules for this target, and call intrinsics that LLVM does not know. This
 * is the name of one without its prefix, or NULL for another function. */
#define EXPLICIT_TARGET "genx64"
const char *explicit_name(Value function);

bool is_simd_width(uint64_t lanes);

/* The lanes that a thread must have, or 0 if emit may choose. */
unsigned required_simd_width(Value kernel);
