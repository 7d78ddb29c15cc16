/* Vectors as tables of units, and their rows. */
#include "tools/lower/explicit/rows.h"

#include <string.h>

Position position;

unsigned unit_size(Type element)
{
    unsigned width = bit_width(element);
    if (width != 1 && width != 8 && width != 16 && width != 32 && width != 64)
        fail_at(position.current, "a vector of %u-bit elements is not supported", width);
    return width == 1 ? 4 : MIN(width / 8, 4);
}

unsigned units_per_element(Type element)
{
    return bit_width(element) == 64 ? 2 : 1;
}

static unsigned unit_count(Vector vector)
{
    return vector.count * units_per_element(vector.element);
}

Vector new_vector(Type element, unsigned count)
{
    Vector vector = {element, count, position.block, NULL};
    vector.units = ARENA_ARRAY(&position.arena, Unit, unit_count(vector));
    return vector;
}

Vector slice(Vector vector, unsigned first, unsigned count)
{
    if (!count || first > vector.count || count > vector.count - first)
        fail_at(position.current, "the operands' lengths do not agree");
    vector.units += first * units_per_element(vector.element);
    vector.count = count;
    return vector;
}

void copy_elements(Vector to, unsigned first, Vector from)
{
    if (to.element != from.element)
        fail_at(position.current, "the operands' types do not agree");
    memmove(slice(to, first, from.count).units, from.units, unit_count(from) * sizeof(Unit));
}

Vector copy_of(Vector vector)
{
    Vector copy = new_vector(vector.element, vector.count);
    copy_elements(copy, 0, vector);
    return copy;
}

Vector repeated(Vector one, unsigned count)
{
    Vector vector = new_vector(one.element, count);
    for (unsigned i = 0; i < count; i++)
        copy_elements(vector, i, one);
    return vector;
}

Vector of_scalar(Value scalar)
{
    Vector vector = new_vector(type_of(scalar), 1);
    set_row(vector, 0, scalar, true);
    return vector;
}

Vector ramp(unsigned count, unsigned start, unsigned step)
{
    Vector vector = new_vector(ir.i32, count);
    for (unsigned i = 0; i < count; i++)
        vector.units[i] = (Unit){.source = word(start + i * step), .is_uniform = true};
    return vector;
}

static Vector row_slice(Vector vector, unsigned row)
{
    return slice(vector, row * ROW_LANES, MIN(vector.count - row * ROW_LANES, ROW_LANES));
}

void set_row(Vector vector, unsigned row, Value value, bool is_uniform)
{
    Vector part = row_slice(vector, row);
    unsigned words = units_per_element(vector.element);
    is_uniform |= LLVMIsConstant(value);
    for (unsigned i = 0; i < part.count * words; i++)
        part.units[i] = (Unit){LLVMIsUndef(value) ? NULL : value, i % words,
                               is_uniform ? 0 : i / words * 4, is_uniform};
}

bool is_uniform_row(Vector vector, unsigned row)
{
    Vector part = row_slice(vector, row);
    unsigned words = units_per_element(vector.element);
    for (unsigned i = 0; vector.count > 1 && i < part.count * words; i++) {
        Unit unit = part.units[i], first = part.units[i % words];
        if (!unit.is_uniform || unit.source != first.source || unit.word != first.word ||
            unit.byte != first.byte)
            return false;
    }
    return true;
}

static void list_lanes(Unit *lanes, Vector part, unsigned word_index)
{
    unsigned words = units_per_element(part.element);
    for (unsigned lane = 0; lane < ROW_LANES; lane++)
        lanes[lane] = lane < part.count ? part.units[lane * words + word_index] : (Unit){0};
}

static Value from_dwords(const Value *dwords, Type type)
{
    if (type == ir.i1)
        return compare_with(LLVMIntNE, dwords[0], 0);
    Value bits = resize(dwords[0], integer_type(bit_width(type)), false);
    if (units_per_element(type) == 2)
        bits = binary(LLVMOr, bits, binary_with(LLVMShl, resize(dwords[1], ir.i64, false), 32));
    return from_bits(bits, type);
}

/* The value that holds all these elements as they are, or NULL. */
static Value find_whole(Vector part, bool must_be_uniform)
{
    unsigned words = units_per_element(part.element);
    Unit seen = {0};
    for (unsigned i = 0; i < part.count * words; i++) {
        Unit unit = part.units[i];
        if (!unit.source)
            continue;
        if ((seen.source && unit.source != seen.source) || unit.word != i % words ||
            unit.byte != (unit.is_uniform ? 0 : i / words * 4) ||
            (must_be_uniform && !unit.is_uniform))
            return NULL;
        seen = unit;
    }
    return !seen.source                           ? LLVMGetPoison(part.element)
           : type_of(seen.source) == part.element ? seen.source
                                                  : NULL;
}

static Value uniform_dword(Unit unit)
{
    if (!unit.source)
        return word(0);
    Value dword = dword_of(unit);
    if (!unit.is_uniform)
        dword = gen_like(GEN_BROADCAST, VALUES(dword, word(unit.byte / 4)));
    return binary_with(LLVMLShr, dword, unit.byte % 4 * 8);
}

Value get_element(Vector vector, unsigned index)
{
    Vector one = slice(vector, index, 1);
    Value whole = find_whole(one, true), dwords[2] = {0};
    for (unsigned i = 0; !whole && i < unit_count(one); i++)
        dwords[i] = uniform_dword(one.units[i]);
    return whole ? whole : from_dwords(dwords, vector.element);
}

bool get_fixed_element(Vector vector, unsigned index, uint64_t *number)
{
    Vector one = slice(vector, index, 1);
    for (unsigned i = 0; i < unit_count(one); i++)
        if (!one.units[i].source || !LLVMIsConstant(one.units[i].source))
            return false;
    return get_constant(get_element(vector, index), number);
}

static bool is_simple(Vector part)
{
    Unit lanes[ROW_LANES];
    list_lanes(lanes, part, 0);
    return is_one_region(lanes, unit_size(part.element));
}

static bool is_fixed(Vector part)
{
    for (unsigned i = 0; i < unit_count(part); i++)
        if (part.units[i].source && !LLVMIsConstant(part.units[i].source))
            return false;
    return true;
}

static Value build_row(Vector part)
{
    Value whole = find_whole(part, false), dwords[2] = {0};
    for (unsigned i = 0; !whole && i < units_per_element(part.element); i++) {
        Unit lanes[ROW_LANES];
        list_lanes(lanes, part, i);
        dwords[i] = assemble_lanes(lanes, unit_size(part.element));
    }
    return whole ? whole : from_dwords(dwords, part.element);
}

/* What took moves is kept, so that later readers start from it. */
Value get_row(Vector vector, unsigned row)
{
    Vector part = row_slice(vector, row);
    if (vector.count == 1)
        return get_element(vector, 0);
    Value value = build_row(part);
    if (vector.block == position.block && !is_simple(part) && !is_fixed(part))
        set_row(part, 0, value, false);
    return value;
}

/* One unit for `count` that lie side by side, or are all uniform. False if they are scattered. */
static bool join_units(const Unit *units, unsigned count, unsigned size, Unit *joined)
{
    bool are_neighbours = true, are_uniform = true;
    *joined = (Unit){0};
    for (unsigned i = 0; i < count; i++) {
        Unit start = units[i];
        if (!start.source)
            continue;
        start.byte -= i * size;
        are_uniform &= start.is_uniform;
        are_neighbours &= units[i].byte % (count * size) == i * size &&
                          (!joined->source ||
                           (joined->source == start.source && joined->word == start.word &&
                            joined->byte == start.byte && joined->is_uniform == start.is_uniform));
        *joined = start;
    }
    if (are_neighbours || !are_uniform)
        return are_neighbours;
    Value bits = word(0);
    for (unsigned i = 0; i < count; i++) {
        Value own = binary_with(LLVMAnd, uniform_dword(units[i]), (1 << 8 * size) - 1);
        bits = binary(LLVMOr, bits, binary_with(LLVMShl, own, 8 * size * i));
    }
    *joined = (Unit){.source = bits, .is_uniform = true};
    return true;
}

/* Makes the larger units of the register that starts at byte `start`. */
static void join_register(Vector to, Vector from, unsigned start)
{
    unsigned size = unit_size(from.element), joined_size = unit_size(to.element);
    unsigned count = MIN(byte_count(from) - start, ROW_BYTES) / size;
    unsigned joined_count = MIN(byte_count(to) - start, ROW_BYTES) / joined_size;
    Unit units[ROW_BYTES] = {0}, *joined = to.units + start / joined_size;
    memcpy(units, from.units + start / size, count * sizeof *units);
    bool is_joined = true;
    for (unsigned i = 0; is_joined && i < joined_count; i++)
        is_joined =
            join_units(units + i * joined_size / size, joined_size / size, size, joined + i);
    if (is_joined)
        return;
    Value packed = assemble_packed(units, size);
    for (unsigned i = 0; i < joined_count; i++)
        joined[i] = (Unit){.source = packed, .byte = i * joined_size};
    for (unsigned i = 0; from.block == position.block && i < count; i++)
        from.units[start / size + i] = (Unit){.source = packed, .byte = i * size};
}

Vector reinterpret(Vector vector, Type element)
{
    unsigned old_size = unit_size(vector.element), size = unit_size(element);
    unsigned element_bytes = size * units_per_element(element), bytes = byte_count(vector);
    Vector result = new_vector(element, (bytes + element_bytes - 1) / element_bytes);
    for (unsigned start = 0; size > old_size && start < bytes; start += ROW_BYTES)
        join_register(result, vector, start);
    for (unsigned byte = 0; size <= old_size && byte < bytes; byte += size) {
        result.units[byte / size] = vector.units[byte / old_size];
        result.units[byte / size].byte += byte % old_size;
    }
    return result;
}

static void pick_elements(Vector to, Vector from, const int *indices)
{
    unsigned words = units_per_element(from.element);
    for (unsigned i = 0; i < to.count; i++)
        if ((unsigned)indices[i] < from.count)
            memcpy(to.units + i * words, from.units + indices[i] * words, words * sizeof(Unit));
}

static unsigned changes_of_source(Vector part)
{
    unsigned changes = 0;
    for (unsigned i = 1; i < part.count; i++)
        changes += part.units[i].source != part.units[i - 1].source;
    return changes;
}

/* A region of regions can be none, and take a move for each element. If it reads just two rows,
 * those are built instead, and it is a region of them. */
static void pick_from_built_rows(Vector part, Vector from, const int *indices)
{
    int first = INT32_MAX, last = 0, local[ROW_LANES];
    for (unsigned i = 0; i < part.count; i++)
        if ((unsigned)indices[i] < from.count) {
            first = MIN(first, indices[i] / ROW_LANES);
            last = MAX(last, indices[i] / ROW_LANES);
        }
    if (last - first > 1)
        return;
    Vector rows = slice(from, first * ROW_LANES,
                        MIN(from.count, (last + 1u) * ROW_LANES) - first * ROW_LANES);
    for (unsigned row = 0; row < row_count(rows); row++)
        if (is_fixed(row_slice(rows, row)))
            return;
    rows = from.block == position.block ? rows : copy_of(rows);
    for (unsigned row = 0; row < row_count(rows); row++)
        set_row(rows, row, build_row(row_slice(rows, row)), false);
    for (unsigned i = 0; i < part.count; i++)
        local[i] = indices[i] < 0 ? -1 : indices[i] - first * ROW_LANES;
    pick_elements(part, rows, local);
}

Vector rearrange(Vector vector, const int *indices, unsigned count)
{
    Vector result = new_vector(vector.element, count);
    pick_elements(result, vector, indices);
    for (unsigned row = 0; bit_width(vector.element) == 32 && row < row_count(result); row++)
        if (changes_of_source(row_slice(result, row)) > 2 && !is_simple(row_slice(result, row)))
            pick_from_built_rows(row_slice(result, row), vector, indices + row * ROW_LANES);
    return result;
}

Value integer_of(Vector vector)
{
    if (vector.element == ir.i1)
        return pack_booleans(vector);
    Type type = integer_type(8 * byte_count(vector));
    Vector dwords = reinterpret(vector, ir.i32);
    Value bits = constant(type, 0);
    for (unsigned i = 0; i < dwords.count; i++) {
        Value dword = resize(uniform_dword(dwords.units[i]), type, false);
        bits = binary(LLVMOr, bits, binary_with(LLVMShl, dword, 32 * i));
    }
    return bits;
}
