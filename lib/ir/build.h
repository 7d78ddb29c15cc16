/* Building IR. Operations that do nothing (x + 0, x & 0, a select of equals) are not built. */
#pragma once

#include "lib/ir/ir.h"

/* New code goes before `instruction`, with its source location. */
void build_before(Value instruction);
void build_at_entry(Value function);
void replace(Value instruction, Value replacement);

/* Erases instructions that only each other use, and frees the list. */
void erase_all(Values instructions);

/* An integer constant, or a splat of it. A negative number is sign-extended. */
Value constant(Type type, int64_t number);
Value word(uint32_t number);
Value real(Type type, double number);

Value binary(LLVMOpcode opcode, Value left, Value right);
Value binary_with(LLVMOpcode opcode, Value left, int64_t right);
Value compare(LLVMIntPredicate predicate, Value left, Value right);
Value compare_with(LLVMIntPredicate predicate, Value left, int64_t right);
Value compare_reals(LLVMRealPredicate predicate, Value left, Value right);
Value choose(Value condition, Value if_true, Value if_false);
Value invert(Value value);
Value cast(LLVMOpcode opcode, Value value, Type type);
Value resize(Value integer, Type type, bool is_signed);
Value byte_address(Value pointer, Value offset);
Value load(Type type, Value pointer, unsigned alignment);
Value store(Value value, Value pointer, unsigned alignment);

/* Gives `result` the fast-math flags of `original`, if both can have some, and returns it. */
Value with_flags_of(Value original, Value result);

/* Calls the intrinsic "llvm.NAME", overloaded on its first argument's type. */
Value intrinsic(const char *name, unsigned count, Value *arguments);
#define VALUES(...) COUNT_OF(((Value[]){__VA_ARGS__})), (Value[]){__VA_ARGS__}

/* The alignment of an address `offset` bytes after one that is aligned to `alignment`. */
unsigned alignment_at(unsigned alignment, uint64_t offset);

/* The byte offset that a getelementptr adds, as an integer of `type`. */
Value element_offset(Value element_pointer, Type type);

/* llvm.fshl or llvm.fshr as shifts. */
Value expand_funnel_shift(Value call);

/* Whether that call is a rotation which the device has an instruction for. */
bool is_native_rotation(Value call);

/* Opens a branch before `instruction`, which then starts the block where the two sides meet.
 * Returns the last instruction of each side, to build before. */
typedef struct {
    Value if_true, if_false;
} Branch;
Branch build_branch(Value instruction, Value condition);

/* Opens `for (index = 0; index < limit; index += step)` before `instruction`, leaves the builder
 * in its body and returns the index. */
Value build_loop(Value instruction, Value limit, uint64_t step);

/* Erases what no side effect depends on, dead cycles of phis too. */
void remove_dead_code(Value function);
