/* The builtin library, and LLVM's passes. Only the stages that use these carry LLVM's optimiser. */
#pragma once

#include "lib/ir/ir.h"

/* The archive holds a count, that many entries in name order, then the names and small bitcode
 * modules that they point at. A module defines a few functions and all that those need. */
typedef struct {
    uint32_t name, module, module_size;
} BuiltinEntry;

bool has_builtin(const char *name);

/* Links in what the library has for the module's undefined functions. */
void link_builtins(void);

/* A new module for the current one's target. */
LLVMModuleRef empty_module(void);

/* Moves `source`, which is destroyed, into `destination`. */
void link_modules(LLVMModuleRef destination, LLVMModuleRef source);

/* Runs a pipeline, in opt's syntax, on the module or on one function. scripts/trim-llvm leaves
 * some of LLVM's passes without their options. */
void run_passes(const char *pipeline);
void run_function_passes(Value function, const char *pipeline);

/* Inlines every call to a defined function, and drops all functions but the kernels. `cleanup`
 * names function passes to run on each function before it is inlined, or is NULL. */
void inline_everything(const char *cleanup);
