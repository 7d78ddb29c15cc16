/* lower works in two steps. Expansion rewrites each operation that the device lacks into simple
 * ones, on the types it had. Splitting then takes every value apart into i1, i32 and float. */
#pragma once

#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"

enum { MAX_PRIVATE_BYTES = 1 << 30 };

/* An expand_ function that takes an instruction returns what replaces it, or NULL to keep it. */

/* stack.c: gives the allocas that need one a stack of that size, and removes stacksave and
 * stackrestore. */
void lay_out_stack(Value kernel, unsigned bytes);

/* library.c */

/* Calls a scalar function of the builtin library, once for each element of vector operands. */
Value call_library(const char *name, Type result, unsigned count, Value *operands);
bool library_was_called(void); /* since the last time that this was asked */

/* intrinsics.c: a call to an intrinsic is never kept, so NULL stands for no result. */
Value expand_intrinsic(Value call);

/* divide.c */
Value expand_division(Value instruction, bool is_signed, bool is_remainder);

/* reals.c */
bool is_half(Value value); /* or a vector of them */
bool is_double(Value value);
unsigned fraction_bits(Type real);
void require_real(Value instruction, Value value);
Value bits_of(Value value); /* of reals or pointers, as integers of the same shape */
Value from_bits(Value bits, Type type);
Value as_float(Value value); /* widens halves, and leaves all else as it is */
Value gen_with_flags(Value original, GenOp op, unsigned count, Value *operands);
Value expand_real_arithmetic(Value instruction, LLVMOpcode opcode);
Value expand_real_comparison(Value instruction);

/* convert.c */
Value as_doubles(Value integers);
Value expand_to_real(Value instruction, bool is_signed);
Value word_of_half(Value x); /* with garbage above it */
Value half_in_word(Value word, Type type);
Value expand_real_resize(Value instruction, bool widens);

/* Saturates to 32 or 64 bits, whichever holds `type`, or else to `type` itself. */
Value convert_to_integer(Type type, Value real, bool is_signed);

/* atomics.c */
void forget_local_lock(void);
GenAtomic atomic_operation(Value instruction); /* ATOMIC_COUNT if the hardware has none */
GenAtomic atomic_for(LLVMAtomicRMWBinOp operation);
Value expand_atomic(Value instruction);

/* expand.c */

/* Returns whether it made calls to the builtin library, which must be inlined and expanded too. */
bool expand_kernel(Value kernel);

/* The type of the same shape with integer elements of that width. */
Type integers_like(Value value, unsigned width);

/* The same binary operation or comparison, on wider integers. */
Value widen(Value instruction, unsigned width, bool is_signed);

/* A truncation that loses nothing, and says so. */
Value narrow(Value integer, Type type, bool is_signed);

Value negate(Value integer);
Value magnitude_of(Value integer);
Value build_pair(Type type, Value first, Value second);
bool is_local_pointer(Value value);

/* Ends the work-item in place of that last instruction of a block. */
void return_instead_of(Value terminator);

/* explicit/: leaves an explicit-SIMD kernel without vectors, and without its intrinsics. */
void lower_explicit(Value kernel);

/* merge.c: after expansion. */
void merge_accesses(Value kernel);

/* split.c */
void split_kernel(Value kernel);
void check_local_bytes(Value where, uint64_t bytes); /* fails if the device has fewer */
