/* lower works in two steps. Expansion rewrites each operation that the device lacks into simple
 * ones, on the types it had. Splitting then takes every value apart into i1, i32 and float. */
#pragma once

#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"

/* Returns whether it made calls to the builtin library, which must be inlined and expanded too. */
bool expand_kernel(Value kernel);

/* What replaces a call to an intrinsic; NULL for one that has no result. */
Value expand_intrinsic(Value call);

/* Calls a scalar function of the builtin library, once for each element of vector operands. */
Value call_library(const char *name, Type result, unsigned count, Value *operands);

bool is_double(Value value); /* or a vector of them */

/* The type of the same shape with integer elements of that width. */
Type integers_like(Value value, unsigned width);

/* Saturates to 32 or 64 bits, whichever holds the instruction's result. */
Value convert_to_integer(Value instruction, Value real, bool is_signed);

Value build_pair(Type type, Value first, Value second);

void split_kernel(Value kernel);
