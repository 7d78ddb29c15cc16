/* Accesses to memory, before lower makes Gen operations of them. */
#pragma once

#include "lib/ir/ir.h"

/* A private or local pointer is an offset, and one of these as its high word. No address on the GPU
 * has such a one, so a cast to or from the generic space keeps a pointer's bits. */
enum { TAG_SHIFT = 29, PRIVATE_TAG = 1 << TAG_SHIFT, LOCAL_TAG = 2 << TAG_SHIFT };

static inline bool has_wide_addresses(unsigned space)
{
    return space != SPACE_PRIVATE && space != SPACE_LOCAL && space < SPACE_SURFACE;
}

static inline Type offset_type(unsigned space)
{
    return has_wide_addresses(space) ? ir.i64 : ir.i32;
}

/* The operand index of the address that a load, store or atomic accesses, or -1. */
int address_index(Value instruction);

/* Whether it is that operand, or an address that a memory intrinsic or a block access takes. Only
 * the first two operands can be. */
bool is_address_operand(Value instruction, int index);

/* Puts those that are not NULL in place of the first two operands. A call is made anew. */
void replace_pointers(Value access, Value pointers[2]);

Type accessed_type(Value instruction); /* of a load, store or atomic */
bool is_atomic_access(Value instruction);
LLVMAtomicOrdering ordering_of(Value instruction);

unsigned argument_alignment(Value call, unsigned index);
unsigned parameter_alignment(Value function, unsigned index);

/* False where the two pointers' address spaces keep them apart. */
bool may_share_memory(Value a, Value b);

/* Makes the pointers into that argument's surface 32 bits wide. */
void declare_surface(unsigned argument);

Value in_space(Value pointer, unsigned space);

/* The space that a generic pointer leads into, as an i32: private, local, or else global. */
Value space_at_run_time(Value pointer);

/* Branches on `space` before `user`, and calls `build` with the pointer cast to each space that it
 * may have: global, and those of the mask `others`. Returns what `build` made, joined. */
Value for_each_space(Value user, Value pointer, Value space, unsigned others,
                     Value (*build)(Value user, Value pointer));
