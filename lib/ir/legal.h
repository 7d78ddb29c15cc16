/* What intrin and lower promise to the stages after them. docs/ir.md says it in words. */
#pragma once

#include "lib/ir/ir.h"

bool is_memory_intrinsic(Value function);
bool has_memory_intrinsics(void);

bool is_legal_type(Type type);

/* Why emit could not take this instruction, or NULL. */
const char *why_illegal(Value instruction);

typedef struct {
    Value where; /* an instruction or a kernel; NULL if the whole module is legal */
    const char *why;
} Illegal;

Illegal find_illegal(void);
