#pragma once

#include "lib/ir/ir.h"

typedef enum { WARN, IGNORE, FAIL } Reaction;

extern Reaction on_mismatch;

/* Compares each format that operand `first` of the call may be with the operands after it. */
void check_format(Value call, unsigned first);
