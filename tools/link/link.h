/* The steps of link. Those without a module as an argument work on ir.module. */
#pragma once

#include "lib/ir/ir.h"

typedef LIST(uint32_t) Words;

/* words.c: checks a SPIR-V module, and restates it in the forms that llvm-spirv can read. With
 * `only_kernels`, it leaves out the functions that no kernel reaches. */
Words restate_spirv(const char *name, Span module, bool only_kernels);

/* translate.c: makes ir.module of it, as clang would have from source with these OptionEffects. */
void translate_spirv(const char *name, Span module, int effects, bool only_kernels);

/* handles.c: gives images, samplers and events their types back. */
void restore_handle_types(void);

/* calls.c */
void mend_calls(void);

/* math.c */
void apply_math_options(int effects);
void allow_inexact_division(void);
