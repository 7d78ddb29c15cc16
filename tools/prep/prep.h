#pragma once

#include "lib/ir/ir.h"

/* Fails on a kernel argument or a call that no later stage can compile. */
void check_arguments(Value kernel);
void check_calls(Value kernel);

/* Fails if they are nested too deep. */
bool has_loops(Value kernel);

/* calls.c: replaces the calls to builtins that the library has no function for, or whose marks
 * would not survive inlining. */
void replace_builtin_calls(void);

/* atomics.c: false unless the function is one of C11's atomics. Replaces the call if it is. */
bool replace_c11_atomic(Value call);

/* The name in a mangled one, which is not terminated, or NULL. */
const char *plain_name(Value function, int *length);
bool has_plain_name(Value function, const char *name);

/* explicit.c: returns whether there are any. */
bool import_explicit_kernels(void);

/* Asks once for each id and size, which LLVM does not know to be the same everywhere. */
void share_thread_ids(Value kernel);

/* arrays.c: false if it has changed nothing. */
bool index_arrays_by_selects(Value kernel);

/* stubs.c: moves the kernel's body into it, if clang has kept them apart. */
void replace_stub(Value kernel);
/* Whether unrolling more could free one from memory. */
bool has_array_indexed_by_counter(Value kernel);

/* generic.c */

/* The same for a builtin that takes a generic pointer. */
bool replace_generic_call(Value call);

/* Moves the accesses whose generic pointers have a known origin to its space; false if none has. */
bool resolve_generic_pointers(Value kernel);

/* Leaves the remaining questions for a pointer's space to be answered when the kernel runs. */
void finish_generic_pointers(void);
