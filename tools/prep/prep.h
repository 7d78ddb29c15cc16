#pragma once

#include "lib/ir/ir.h"

/* arrays.c */

bool index_arrays_by_selects(Value kernel); /* false if it has changed nothing */

/* Whether unrolling more could free a private array from memory. */
bool has_array_indexed_by_counter(Value kernel);

/* atomics.c: replaces a call to one of C11's atomics; false for any other call. */
bool replace_c11_atomic(Value call);

/* calls.c */

/* Replaces the calls to builtins that the library has no function for, or whose marks would not
 * survive inlining. */
void replace_builtin_calls(void);

/* The name in a mangled one, which is not terminated, or NULL. */
const char *plain_name(Value function, int *length);
bool has_plain_name(Value function, const char *name);

/* check.c */

/* These fail on a kernel argument or a call that no later stage can compile. */
void check_arguments(Value kernel);
void check_calls(Value kernel);

bool has_loops(Value kernel); /* fails if they are nested too deep */

/* explicit.c */

bool import_explicit_kernels(void); /* returns whether there are any */

/* Asks once for each id and size, which LLVM does not know to be the same everywhere. */
void share_thread_ids(Value kernel);

/* generic.c */

/* Replaces a call to a builtin that takes a generic pointer; false for any other call. */
bool replace_generic_call(Value call);

/* Moves the accesses whose generic pointers have a known origin to its space; false if none has. */
bool resolve_generic_pointers(Value kernel);

/* Leaves the remaining questions for a pointer's space to be answered when the kernel runs. */
void finish_generic_pointers(void);

/* images.c */

void pass_images_by_handle(void);  /* before the builtins are linked */
void resolve_images(Value kernel); /* once all is inlined */

/* stubs.c: moves the kernel's body into it, if clang has kept them apart. */
void replace_stub(Value kernel);

/* subroutines.c: makes subroutines of the functions that are not to be inlined. Fails on recursion,
 * and where even then a kernel would be too large to compile. */
void keep_subroutines(bool keeps_any);
