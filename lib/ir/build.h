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
Value element_at(Value vector, unsigned lane); /* a scalar is its own element, in every lane */
Value broadcast(Value scalar, Type type);
Value byte_address(Value pointer, Value offset);
Value load(Type type, Value pointer, unsigned alignment);
Value store(Value value, Value pointer, unsigned alignment);

/* Gives `result` the fast-math flags of `original`, if both can have some, and returns it. */
Value with_flags_of(Value original, Value result);

/* A binary operation with the flags of `original`: fast-math ones, or for the same integer
 * operation those that exclude overflow. */
Value binary_like(Value original, LLVMOpcode opcode, Value left, Value right);

/* The function of that name, which is added if the module lacks it. */
Value declare(const char *name, Type signature);

/* A new function that takes over the name of `old`, which is left without one. */
Value redeclare(Value old, Type signature);

/* Calls the intrinsic "llvm.NAME", overloaded on its first argument's type, or on the two given. */
Value intrinsic(const char *name, unsigned count, Value *arguments);
Value intrinsic_for(Type first, Type second, const char *name, unsigned count, Value *arguments);
Value call_intrinsic(unsigned id, unsigned type_count, Type *types, unsigned count,
                     Value *arguments);
#define VALUES(...) COUNT_OF(((Value[]){__VA_ARGS__})), (Value[]){__VA_ARGS__}

/* The alignment of an address `offset` bytes after one that is aligned to `alignment`. */
unsigned alignment_at(unsigned alignment, uint64_t offset);

/* The byte offset that a getelementptr adds, as an integer of `type`. */
Value element_offset(Value element_pointer, Type type);

/* The address of the runtime's printf buffer. */
Value printf_buffer(void);
bool is_printf_buffer(Value pointer);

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

/* Opens a loop before `instruction` and leaves the builder in its body, which runs at least once.
 * A variable starts as `first`, and takes in each later round what set_next gives it. */
typedef struct {
    BasicBlock head, body, tail;
} Loop;
Loop open_loop(Value instruction);
Value loop_variable(Loop loop, Value first);
void set_next(Value variable, Value next);
void close_loop(Loop loop, Value repeats);

/* Opens `for (index = 0; index < limit; index += step)` before `instruction`, leaves the builder
 * in its body and returns the index. */
Value build_loop(Value instruction, Value limit, uint64_t step);

/* Erases what no side effect depends on, dead cycles of phis too. */
void remove_dead_code(Value function);
