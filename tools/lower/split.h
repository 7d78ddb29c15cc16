/* Splitting. A value's parts are the legal values that stand for it, element after element and
 * field after field. A legal scalar is one part. Any other scalar is its bits in i32 words,
 * lowest first, and the top word's unused bits are garbage.
 *
 * A private or local pointer is an offset, and a tag as its high word. */
#pragma once

#include "tools/lower/lower.h"

/* parts.c: the shape of a type's parts, and their bits in memory order. */

Value *new_parts(size_t count); /* lasts until release_parts */
void release_parts(void);
unsigned part_count(Type type);
unsigned element_parts(Type type); /* of a scalar, or of one element of a vector */
Type part_type(Type type, unsigned index);

bool is_aggregate(Type type);
unsigned stored_bytes(Type type); /* of a scalar or a vector, without padding */
unsigned first_part_of_member(Type type, unsigned index);

/* Some bits of a longer string, held in the low bits of `value`. */
typedef struct {
    Value value;
    unsigned start, width;
} Piece;
typedef LIST(Piece) Pieces;

/* For scalars and vectors. A take is at most 32 bits wide; bits that no piece holds are 0. */
Pieces pieces_of(Type type, const Value *parts);
Value take_bits(const Pieces *pieces, unsigned start, unsigned width);
void take_parts(const Pieces *pieces, Type type, Value *parts);

/* integers.c: arithmetic on one integer of `width` bits, in words. */

static inline unsigned word_count(unsigned width)
{
    return (width + 31) / 32;
}

Value extend_word(Value word, unsigned width, bool is_signed);
void resize_words(Value *result, unsigned width, const Value *x, unsigned x_width, bool is_signed);
void combine_words(LLVMOpcode opcode, Value *result, const Value *x, const Value *y,
                   unsigned width);
Value compare_words(LLVMIntPredicate predicate, const Value *x, const Value *y, unsigned width);

/* access.c: loads, stores and atomics as Gen operations. */

void offset_address(Value *result, const Value *address, unsigned space, const Value *offset);
void split_load(Value instruction, const Value *address, Value *result);
void split_store(Value instruction, const Value *address, const Value *data);
void split_atomic(Value instruction, const Value *address, const Value *first, const Value *second,
                  Value *result);
void split_block(Value call, const Value *address, const Value *data, Value *result);

/* Calls a Gen operation whose results are the parts of `type`. */
void call_for_parts(GenOp op, Type type, unsigned count, Value *operands, Value *result);
