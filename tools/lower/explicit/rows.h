/* An explicit-SIMD kernel is lowered to an ordinary one of eight lanes that are always on. A scalar
 * is then the same in all of them, and a vector is a list of rows: values whose lanes hold eight
 * elements.
 *
 * Moving elements about builds nothing. A vector is a table of where each one lies, and a row is
 * put together only for an operation that reads it, as one register region where that can be. */
#pragma once

#include "tools/lower/lower.h"

/* Up to a dword of an element. Each lane of `source` takes a dword of its register. */
typedef struct {
    Value source; /* NULL if undefined */
    uint8_t word; /* of a source of two dwords */
    uint8_t byte; /* in the register; in the dword if the source is uniform */
    bool is_uniform;
} Unit;

typedef struct {
    Type element;
    unsigned count;
    int block; /* in which the table was made, and may be changed */
    Unit *units;
} Vector;

/* Where the walk over the kernel is. */
typedef struct {
    Value current;
    int block;
    Value before_loops; /* constants are built before it; NULL outside loops */
    Arena arena;
} Position;

extern Position position;

/* assemble.c. These take the units of one register, each `size` bytes, and give an i32. */

Value dword_of(Unit unit);
bool is_one_region(const Unit units[ROW_LANES], unsigned size);
Value assemble_lanes(const Unit units[ROW_LANES], unsigned size); /* in each lane's low bytes */
Value assemble_packed(const Unit *units, unsigned size);

/* rows.c */

unsigned unit_size(Type element);
unsigned units_per_element(Type element);

static inline unsigned row_count(Vector vector)
{
    return (vector.count + ROW_LANES - 1) / ROW_LANES;
}

static inline unsigned byte_count(Vector vector)
{
    return vector.count * units_per_element(vector.element) * unit_size(vector.element);
}

Vector new_vector(Type element, unsigned count);             /* undefined */
Vector slice(Vector vector, unsigned first, unsigned count); /* shares the table */
Vector copy_of(Vector vector);
Vector repeated(Vector one, unsigned count);
Vector of_scalar(Value scalar);
Vector ramp(unsigned count, unsigned start, unsigned step); /* of i32 */
void copy_elements(Vector to, unsigned first, Vector from);

/* The same bytes. A last element that they do not fill is part undefined. */
Vector reinterpret(Vector vector, Type element);

/* Element i is vector[indices[i]], or undefined if that is out of range. */
Vector rearrange(Vector vector, const int *indices, unsigned count);

/* The one row of a vector of one element is uniform. */
Value get_row(Vector vector, unsigned row);
bool is_uniform_row(Vector vector, unsigned row);
void set_row(Vector vector, unsigned row, Value value, bool is_uniform);
Value get_element(Vector vector, unsigned index);
Value integer_of(Vector vector); /* all its bits, in one scalar */

/* Whether the element is an integer constant. */
bool get_fixed_element(Vector vector, unsigned index, uint64_t *number);

/* predicates.c */

bool is_all_true(Vector predicate);
Value is_lane_below(unsigned count);
Value any_or_all(Vector predicate, bool all);
Value is_none_true(Vector predicate);
Value pack_booleans(Vector predicate);
Vector unpack_booleans(Value bits);
Vector merge(Vector predicate, Vector if_true, Vector if_false);
void report_predicate_shuffle(Value first, const int *indices, unsigned count);

/* Code that only some lanes run. It must not read other lanes, so rows are got before it. */
typedef struct {
    BasicBlock head; /* NULL if all lanes do */
    Value end;
} Guard;
Guard open_guard(Value condition);

/* Each of `values` becomes itself in the lanes that ran, and `otherwise` in the rest. */
void close_guard(Guard guard, unsigned count, Value *values, const Value *otherwise);

/* walk.c */

Vector vector_of(Value value);
Vector vector_operand(unsigned index); /* of the current instruction */

/* A table for the result to change: the operand's own, if nothing else reads it. */
Vector take_operand(unsigned index);

/* Gives the current instruction its result, or one member of it. */
void define(Vector result);
void define_member(unsigned member, Vector result);

/* Defines it by calling `build` on each row of the first `count` operands. A result that is a
 * struct goes to `results`, member by member. */
typedef void BuildRow(const void *context, Type type, Value *operands, Value *results);
void define_by_rows(unsigned count, BuildRow *build, const void *context);

/* regions.c */

/* Element i lies i / width * vertical + i % width * horizontal elements after the offset. That is
 * in bytes, and a vector of offsets has one for each `width` elements. */
typedef struct {
    int vertical, width, horizontal;
    Value offset;
} Region;

Vector read_region(Vector whole, Region region, unsigned count);
void write_region(Vector whole, Region region, Vector part, Vector predicate);
