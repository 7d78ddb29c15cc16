/* The steps of link. Those that are given no input work on ir.module, or on all `inputs`. */
#pragma once

#include "lib/ir/ir.h"

typedef struct {
    const char *path;
    bool is_as_is;
    Bytes bytes;
    LLVMModuleRef module;
    bool is_lazy; /* its functions' bodies have not been read */
} Input;

typedef LIST(Input) Inputs;
typedef LIST(uint32_t) Words;

extern Inputs inputs;

/* inputs.c: sets the input's module. `effects` are the OptionEffects for SPIR-V. */
void load_input(Input *input, int effects, bool only_kernels);
LLVMModuleRef read_module(const Input *input, bool lazy);

/* symbols.c: fails if two inputs clash, and sets the linkage of what they define. */
void resolve_symbols(void);

/* restate.c: checks a SPIR-V module, and restates it in the forms that llvm-spirv can read. With
 * `only_kernels`, it leaves out the functions that no kernel reaches. */
Words restate_spirv(const char *name, Span module, bool only_kernels);

/* translate.c: makes ir.module of it, as clang would have from source with these OptionEffects. */
void translate_spirv(const char *name, Span module, int effects, bool only_kernels);

/* handles.c: gives images, samplers and events their types back. */
void restore_handle_types(void);

/* calls.c: makes the translator's calls those that clang would have written. */
void mend_calls(void);

/* math.c */
void apply_math_options(int effects);
void allow_inexact_division(void);
