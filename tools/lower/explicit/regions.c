/* Regions of vectors. One at a constant offset is a change of tables. One at a variable offset goes
 * through the address register, which is kept within the vector whatever the offset is. */
#include "tools/lower/explicit/rows.h"
#include "tools/lower/split.h"

enum { WINDOW_BYTES = MAX_INDEXED_ROWS * ROW_BYTES, MAX_DEPTH = 6 };

static int element_of(Region region, unsigned index, bool has_row_offsets)
{
    return (has_row_offsets ? 0 : (int)index / region.width * region.vertical) +
           (int)index % region.width * region.horizontal;
}

static unsigned element_bytes(Vector vector)
{
    return byte_count(vector) / vector.count;
}

/* NULL if an offset is not constant. */
static int *fixed_indices(Vector whole, Region region, unsigned count)
{
    Vector offsets = vector_of(region.offset);
    int *indices = ARENA_ARRAY(&position.arena, int, count);
    uint64_t offset = 0;
    for (unsigned i = 0; i < count; i++) {
        if ((!i || offsets.count > 1) && !get_fixed_element(offsets, i / region.width, &offset))
            return NULL;
        int start =
            type_of(region.offset) == ir.i16 ? (int16_t)offset : (int)MIN(offset, INT32_MAX / 2);
        indices[i] = start / (int)element_bytes(whole) + element_of(region, i, offsets.count > 1);
    }
    return indices;
}

/* The registers that hold the vector's bytes in order. */
typedef struct {
    Vector dwords, offsets;
    Value *rows;
    Region region;
    unsigned size, words, bytes; /* of a unit, its count in an element, and of the vector */
} Indirect;

static Indirect open_indirect(Vector whole, Region region)
{
    Indirect in = {.dwords = reinterpret(whole, ir.i32),
                   .offsets = vector_of(region.offset),
                   .region = region,
                   .size = unit_size(whole.element),
                   .words = units_per_element(whole.element),
                   .bytes = byte_count(whole)};
    in.rows = ARENA_ARRAY(&position.arena, Value, row_count(in.dwords));
    for (unsigned row = 0; row < row_count(in.dwords); row++) {
        in.rows[row] = get_row(in.dwords, row);
        in.rows[row] = LLVMIsUndef(in.rows[row]) ? word(0) : in.rows[row];
    }
    return in;
}

static int displacement(const Indirect *in, unsigned unit)
{
    int element = element_of(in->region, unit / in->words, in->offsets.count > 1);
    return (element * (int)in->words + (int)(unit % in->words)) * (int)in->size;
}

static unsigned offset_index(const Indirect *in, unsigned unit)
{
    return in->offsets.count > 1 ? unit / in->words / in->region.width : 0;
}

/* An offset of 16 bits wraps, so that a negative one works. */
static Value add_offsets(Value offset, Value added)
{
    Value sum = binary(LLVMAdd, offset, resize(added, type_of(offset), true));
    return resize(sum, ir.i32, false);
}

static Value offset_of_unit(const Indirect *in, unsigned unit)
{
    return add_offsets(get_element(in->offsets, offset_index(in, unit)),
                       word(displacement(in, unit)));
}

/* In units, between `count` that start at `first`; or -1 if there is none that a region has. */
static int common_stride(const Indirect *in, unsigned first, unsigned count)
{
    int stride = count > 1 ? displacement(in, first + 1) - displacement(in, first) : (int)in->size;
    for (unsigned i = 1; i < count; i++)
        if (offset_index(in, first + i) != offset_index(in, first) ||
            displacement(in, first + i) != displacement(in, first) + (int)i * stride)
            return -1;
    return stride >= 0 && stride <= 4 && stride != 3 ? stride / (int)in->size : -1;
}

/* A number whose low bits are all those that `offset` may have set. */
static uint32_t possible_bits(Value offset, int depth)
{
    uint64_t number;
    if (get_constant(offset, &number))
        return number;
    LLVMOpcode opcode = depth < MAX_DEPTH ? opcode_of(offset) : 0;
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
        return possible_bits(operand(offset, 0), depth + 1);
    if (opcode != LLVMAdd && opcode != LLVMOr && opcode != LLVMMul && opcode != LLVMShl &&
        opcode != LLVMAnd)
        return 1;
    uint32_t x = possible_bits(operand(offset, 0), depth + 1),
             y = possible_bits(operand(offset, 1), depth + 1);
    if (opcode == LLVMShl)
        return get_constant(operand(offset, 1), &number) && number < 32 ? x << number : x;
    return opcode == LLVMMul ? x * y : opcode == LLVMAnd ? MAX(x & -x, y & -y) : x | y;
}

static uint64_t largest(Value x, int depth)
{
    uint64_t most = UINT64_MAX >> (64 - MIN(bit_width(type_of(x)), 32)), number;
    LLVMOpcode opcode = depth < MAX_DEPTH && bit_width(type_of(x)) <= 32 ? opcode_of(x) : 0;
    if (opcode == LLVMZExt || (opcode == LLVMTrunc && bit_width(type_of(operand(x, 0))) <= 32))
        return MIN(most, largest(operand(x, 0), depth + 1));
    if (!opcode || !LLVMIsABinaryOperator(x) || !get_constant(operand(x, 1), &number))
        return most;
    uint64_t first = largest(operand(x, 0), depth + 1);
    switch (opcode) {
    case LLVMAnd: return MIN(first, number);
    case LLVMAdd: return MIN(most, first + number);
    case LLVMShl: return MIN(most, first << number % 32);
    case LLVMLShr: return first >> number % 32;
    default: return most;
    }
}

/* One operation reaches a window of the registers. This is the offset in it, at most `span` from
 * its end. */
static Value within_window(const Indirect *in, Value offset, unsigned start, unsigned span)
{
    unsigned bytes = MIN(in->bytes - start, WINDOW_BYTES);
    offset = binary_with(LLVMSub, offset, start);
    return largest(offset, 0) <= bytes - span
               ? offset
               : gen_like(GEN_UMIN, VALUES(offset, word(bytes - span)));
}

static unsigned add_window(const Indirect *in, unsigned start, Value *operands)
{
    unsigned rows = MIN(row_count(in->dwords) - start / ROW_BYTES, MAX_INDEXED_ROWS);
    for (unsigned i = 0; i < rows; i++)
        operands[i] = in->rows[start / ROW_BYTES + i];
    return rows;
}

static Value pick(const Indirect *in, Value offset, unsigned start, unsigned stride)
{
    Value operands[MAX_GEN_OPERANDS] = {offset, word(in->size), word(stride)};
    return gen_like(GEN_PICK, 3 + add_window(in, start, operands + 3), operands);
}

static Value read_units(const Indirect *in, unsigned first, unsigned count)
{
    int stride = in->bytes <= WINDOW_BYTES ? common_stride(in, first, count) : -1;
    Value offset = stride >= 0 || count == 1 ? offset_of_unit(in, first) : NULL, result = NULL;
    if (!offset) {
        Vector offsets = new_vector(in->offsets.element, count), added = new_vector(ir.i32, count);
        for (unsigned i = 0; i < count; i++) {
            copy_elements(offsets, i, slice(in->offsets, offset_index(in, first + i), 1));
            copy_elements(added, i, of_scalar(word(displacement(in, first + i))));
        }
        Value own = get_row(offsets, 0);
        offset = add_offsets(own, get_row(added, 0));
    }
    for (unsigned start = 0; start < in->bytes; start += WINDOW_BYTES) {
        Value picked = pick(in, within_window(in, offset, start, in->size), start,
                            count == 1 ? 0 : MAX(stride, 0));
        result = start ? choose(compare_with(LLVMIntULT, offset, start), result, picked) : picked;
    }
    return result;
}

static Type unit_type(const Indirect *in)
{
    return integer_type(8 * in->size);
}

Vector read_region(Vector whole, Region region, unsigned count)
{
    const int *indices = fixed_indices(whole, region, count);
    if (indices)
        return rearrange(whole, indices, count);
    Indirect in = open_indirect(whole, region);
    Vector units = new_vector(unit_type(&in), count * in.words);
    for (unsigned first = 0; first < units.count; first += ROW_LANES) {
        Value row = read_units(&in, first, MIN(units.count - first, ROW_LANES));
        set_row(units, first / ROW_LANES, resize(row, units.element, false), units.count == 1);
    }
    return reinterpret(units, whole.element);
}

/* A write must stay in one register, so it takes only as many lanes as its offset is aligned to. */
static unsigned lanes_to_write(const Indirect *in, unsigned first, unsigned left)
{
    uint32_t bits = in->offsets.count > 1 ? 1 : possible_bits(in->region.offset, 0);
    for (unsigned lanes = ROW_LANES; lanes > 1; lanes /= 2) {
        int stride = lanes <= left ? common_stride(in, first, lanes) : -1;
        if (stride > 0 &&
            !((bits | in->bytes | displacement(in, first)) % (lanes * stride * in->size)))
            return lanes;
    }
    return 1;
}

static void write_units(Indirect *in, unsigned first, Vector units, Vector predicate)
{
    unsigned stride = common_stride(in, first, units.count), span = units.count * stride * in->size;
    Value offset = offset_of_unit(in, first), data = resize(get_row(units, 0), ir.i32, false);
    for (unsigned start = 0; start < in->bytes; start += WINDOW_BYTES) {
        Value local = within_window(in, offset, start, span), writes = get_row(predicate, 0),
              value = data;
        if (in->bytes > WINDOW_BYTES)
            writes = binary(LLVMAnd, writes,
                            compare(LLVMIntEQ, binary_with(LLVMAdd, local, start), offset));
        if (!is_constant(writes, 1))
            value = choose(writes, data, pick(in, local, start, units.count > 1 ? stride : 0));
        Value operands[MAX_GEN_OPERANDS] = {local, word(in->size), word(stride), word(units.count),
                                            value};
        unsigned rows = add_window(in, start, operands + 5);
        call_for_parts(GEN_PLACE, LLVMVectorType(ir.i32, rows), 5 + rows, operands,
                       in->rows + start / ROW_BYTES);
    }
}

static void write_indirect(Vector whole, Region region, Vector part, Vector predicate)
{
    Indirect in = open_indirect(whole, region);
    Vector units = reinterpret(part, unit_type(&in)), wanted = new_vector(ir.i1, units.count);
    for (unsigned i = 0; i < units.count; i++)
        copy_elements(wanted, i, slice(predicate, i / in.words, 1));
    for (unsigned first = 0, lanes; first < units.count; first += lanes) {
        lanes = lanes_to_write(&in, first, units.count - first);
        write_units(&in, first, slice(units, first, lanes), slice(wanted, first, lanes));
    }
    for (unsigned row = 0; row < row_count(in.dwords); row++)
        set_row(in.dwords, row, in.rows[row], false);
    copy_elements(whole, 0, slice(reinterpret(in.dwords, whole.element), 0, whole.count));
}

void write_region(Vector whole, Region region, Vector part, Vector predicate)
{
    const int *indices = fixed_indices(whole, region, part.count);
    if (!indices) {
        write_indirect(whole, region, part, predicate);
        return;
    }
    if (!is_all_true(predicate))
        part = merge(predicate, part, rearrange(whole, indices, part.count));
    for (unsigned i = 0; i < part.count; i++)
        if ((unsigned)indices[i] < whole.count)
            copy_elements(whole, indices[i], slice(part, i, 1));
}
