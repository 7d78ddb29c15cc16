#include "lib/ir/legal.h"
#include "tools/lower/split.h"

static Arena arena;

Value *new_parts(size_t count)
{
    return ARENA_ARRAY(&arena, Value, count);
}

void release_parts(void)
{
    arena_release(&arena);
}

bool is_aggregate(Type type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

unsigned stored_bytes(Type type)
{
    return (lane_count(type) * bit_width(type) + 7) / 8;
}

unsigned first_part_of_member(Type type, unsigned index)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return index * part_count(LLVMGetElementType(type));
    unsigned count = 0;
    while (index--)
        count += part_count(member_type(type, index));
    return count;
}

unsigned element_parts(Type type)
{
    return is_legal_type(scalar_type(type)) ? 1 : word_count(bit_width(type));
}

unsigned part_count(Type type)
{
    if (is_aggregate(type))
        return first_part_of_member(type, member_count(type));
    return type == ir.none ? 0 : lane_count(type) * element_parts(type);
}

Type part_type(Type type, unsigned index)
{
    if (!is_aggregate(type))
        return is_legal_type(scalar_type(type)) ? scalar_type(type) : ir.i32;
    for (unsigned member = 0;; member++) {
        unsigned count = part_count(member_type(type, member));
        if (index < count)
            return part_type(member_type(type, member), index);
        index -= count;
    }
}

static Piece place_of_part(Type type, unsigned index)
{
    unsigned width = bit_width(type), words = word_count(width), bit = index % words * 32;
    return (Piece){NULL, index / words * width + bit, MIN(width - bit, 32)};
}

static Value word_of_double(Value value, unsigned index)
{
    if (LLVMIsConstant(value))
        return resize(binary_with(LLVMLShr, cast(LLVMBitCast, value, ir.i64), 32 * index), ir.i32,
                      false);
    if (gen_op_of(value) == GEN_PAIR)
        return operand(value, index);
    return gen_call(GEN_WORD, ir.i32, VALUES(value, word(index)));
}

static bool is_word_of(Value value, unsigned index)
{
    return gen_op_of(value) == GEN_WORD && is_constant(operand(value, 1), index);
}

static Value double_of_words(Value low, Value high)
{
    if (is_word_of(low, 0) && is_word_of(high, 1) && operand(low, 0) == operand(high, 0))
        return operand(low, 0);
    return gen_call(GEN_PAIR, ir.f64, VALUES(low, high));
}

Pieces pieces_of(Type type, const Value *parts)
{
    Pieces pieces = {0};
    bool has_doubles = part_type(type, 0) == ir.f64;
    for (unsigned i = 0, count = part_count(type) << has_doubles; i < count; i++) {
        PUSH(pieces, place_of_part(type, i));
        LAST(pieces).value = has_doubles ? word_of_double(parts[i / 2], i % 2) : parts[i];
    }
    return pieces;
}

/* One undefined element must not spoil its neighbours in a word. */
static Value as_word(Value value)
{
    if (LLVMIsUndef(value))
        return word(0);
    return cast(type_of(value) == ir.i1 ? LLVMZExt : LLVMBitCast, value, ir.i32);
}

/* The word that those bits were cut from, if they are all still in their places; else NULL. */
static Value original_word(const Pieces *pieces, unsigned start, unsigned width)
{
    Value whole = NULL;
    unsigned found = 0;
    FOR_EACH (piece, *pieces) {
        if (piece->start != start + found || found >= width)
            continue;
        if (!found)
            whole = piece->value;
        else if (opcode_of(piece->value) != LLVMLShr || operand(piece->value, 0) != whole ||
                 !is_constant(operand(piece->value, 1), found))
            return NULL;
        found += piece->width;
    }
    return found >= width && type_of(whole) == ir.i32 && !LLVMIsUndef(whole) ? whole : NULL;
}

Value take_bits(const Pieces *pieces, unsigned start, unsigned width)
{
    Value result = width == 32 ? original_word(pieces, start, width) : NULL;
    if (result)
        return result;
    result = word(0);
    FOR_EACH (piece, *pieces) {
        if (piece->start >= start + width || piece->start + piece->width <= start)
            continue;
        if (piece->start == start && piece->width == 32 && width == 32)
            return piece->value;
        Value bits = as_word(piece->value);
        if (piece->start + piece->width < start + width)
            bits = extend_word(bits, piece->width, false);
        bits = piece->start < start ? binary_with(LLVMLShr, bits, start - piece->start)
                                    : binary_with(LLVMShl, bits, piece->start - start);
        result = binary(LLVMOr, result, bits);
    }
    return result;
}

void take_parts(const Pieces *pieces, Type type, Value *parts)
{
    Type wanted = part_type(type, 0);
    for (unsigned i = 0, count = part_count(type); i < count; i++) {
        if (wanted == ir.f64) {
            Value low = cast(LLVMBitCast, take_bits(pieces, 64 * i, 32), ir.i32);
            parts[i] =
                double_of_words(low, cast(LLVMBitCast, take_bits(pieces, 64 * i + 32, 32), ir.i32));
            continue;
        }
        Piece place = place_of_part(type, i);
        Value bits = take_bits(pieces, place.start, place.width);
        parts[i] = wanted == ir.i1 ? compare_with(LLVMIntNE, extend_word(bits, 1, false), 0)
                                   : cast(LLVMBitCast, bits, wanted);
    }
}
