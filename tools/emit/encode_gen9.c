/* Encodes instructions in the Gen9 format. */
#include "tools/emit/encoding.h"

FIELD(OPCODE, 6, 0);
FIELD(ALIGN16, 8, 8);
FIELD(QUARTER, 13, 12);
FIELD(SWITCH, 15, 15);
FIELD(PREDICATE, 19, 16);
FIELD(PREDICATE_INVERTED, 20, 20);
FIELD(LANES, 23, 21);
FIELD(FUNCTION, 27, 24); /* or the condition, or a message's unit */
FIELD(ACCUMULATOR_OR_BACK, 28, 28);
FIELD(SATURATE, 31, 31);
FIELD(FLAG, 33, 32);
FIELD(NO_MASK, 34, 34);
FIELD(END_OF_THREAD, 127, 127);

typedef struct {
    Field file, type, place, horizontal, width, vertical, absolute, negate, is_indirect;
} OperandFields;

static const OperandFields result_fields = {
    {36, 35}, {40, 37}, {60, 48}, .horizontal = {62, 61}, .is_indirect = {63, 63}};
static const OperandFields source_fields[] = {
    {{42, 41}, {46, 43}, {76, 64}, {81, 80}, {84, 82}, {88, 85}, {77, 77}, {78, 78}, {79, 79}},
    {{90, 89},
     {94, 91},
     {108, 96},
     {113, 112},
     {116, 114},
     {120, 117},
     {109, 109},
     {110, 110},
     {111, 111}},
};

FIELD(SPLIT_HAS_RESULT, 35, 35);
FIELD(SPLIT_HAS_SECOND, 36, 36);
FIELD(SPLIT_SECOND, 51, 44);
FIELD(SPLIT_SECOND_LENGTH, 67, 64);

/* Three sources work on groups of four elements, with a mask and swizzles. */
FIELD(TERNARY_SOURCE_TYPE, 45, 43);
FIELD(TERNARY_RESULT_TYPE, 48, 46);
FIELD(TERNARY_WRITE_MASK, 52, 49);
FIELD(TERNARY_RESULT, 63, 53);
enum { TERNARY_MODIFIERS = 37, TERNARY_SOURCES = 64, TERNARY_SOURCE_BITS = 21 };
enum { REPLICATES = 1, IN_ORDER = 0xE4 << 1, TERNARY_PLACE_SHIFT = 9, TERNARY_DOUBLE = 3 };

static Bits encode_kind(const OperandFields *fields, const Region *region)
{
    static const uint8_t files[] = {
        [REGION_GRF] = 1, [REGION_IMMEDIATE] = 3, [REGION_INDIRECT] = 1, [REGION_GATHERED] = 1};
    return in_field(fields->file, files[region->file]) |
           in_field(fields->type, types[region->type].gen9_code);
}

static Bits encode_place(const OperandFields *fields, const Region *region)
{
    return is_indirect(region) ? in_field(fields->is_indirect, 1)
                               : in_field(fields->place, region->value);
}

static Bits encode_result(Region region)
{
    return encode_kind(&result_fields, &region) | encode_place(&result_fields, &region) |
           in_field(result_fields.horizontal, stride_code(region.horizontal));
}

static Bits encode_source(Region region, int index)
{
    const OperandFields *fields = &source_fields[index];
    if (region.file == REGION_IMMEDIATE)
        return encode_kind(fields, &region) | in_field(IMMEDIATE, immediate_code(&region));
    return encode_kind(fields, &region) | encode_place(fields, &region) |
           in_field(fields->horizontal, stride_code(region.horizontal)) |
           in_field(fields->width, log2_of(region.width)) |
           in_field(fields->vertical, vertical_code(&region)) |
           in_field(fields->absolute, (region.modifiers & MODIFY_ABSOLUTE) != 0) |
           in_field(fields->negate, (region.modifiers & (MODIFY_NEGATE | MODIFY_INVERT)) != 0);
}

/* A scalar is one element of a group, picked by the mask. */
static Bits encode_ternary(const Native *n)
{
    unsigned type = n->result.type == TYPE_DF ? TERNARY_DOUBLE : 0, dword = n->result.value / 4;
    Bits bits = in_field(ALIGN16, 1) | in_field(TERNARY_SOURCE_TYPE, type) |
                in_field(TERNARY_RESULT_TYPE, type) | in_field(TERNARY_RESULT, dword & -4) |
                in_field(TERNARY_WRITE_MASK, n->lanes == 1 ? 1 << dword % 4 : 0xF);
    for (int i = 0; i < 3; i++) {
        const Region *source = &n->sources[i];
        unsigned modifiers =
            ((source->modifiers & MODIFY_ABSOLUTE) != 0) | (source->modifiers & MODIFY_NEGATE) << 1;
        unsigned place = source->value / 4 << TERNARY_PLACE_SHIFT | IN_ORDER |
                         (source->vertical ? 0 : REPLICATES);
        bits |= (Bits)modifiers << (TERNARY_MODIFIERS + 2 * i) |
                (Bits)place << (TERNARY_SOURCES + TERNARY_SOURCE_BITS * i);
    }
    return bits;
}

static Bits encode_send(const Native *n)
{
    Bits bits = in_field(END_OF_THREAD, n->ends_thread);
    if (!n->second_length)
        return bits |
               encode_result(
                   as_result((Region){n->result.value, n->result.file, .type = TYPE_UD}, 1)) |
               encode_source(n->sources[0], 0) |
               encode_source(immediate_region(n->message.descriptor, TYPE_UD), 1);
    return bits | in_field(SPLIT_HAS_RESULT, n->result.file == REGION_GRF) |
           in_field(SPLIT_HAS_SECOND, 1) | in_field(result_fields.place, n->result.value) |
           in_field(source_fields[0].place, n->sources[0].value) |
           in_field(SPLIT_SECOND, n->sources[1].value / GRF_BYTES) |
           in_field(SPLIT_SECOND_LENGTH, n->second_length) |
           in_field(IMMEDIATE, n->message.descriptor);
}

static Region as_pair(Region region)
{
    region.vertical = region.width = 2;
    region.horizontal = 1;
    return region;
}

static Bits encode_operands(const Native *n)
{
    Region offset = immediate_region(0, TYPE_D), ip = architecture_region(ARF_IP, 0, TYPE_UD);
    Bits no_result = encode_result(as_result((Region){.type = TYPE_UD}, 1));
    switch (n->op) {
    case OP_NOP: return 0;
    case OP_SEND: return encode_send(n);
    case OP_GOTO: return no_result | encode_source(offset, 0);
    case OP_JOIN: return no_result | encode_source(offset, 1);
    case OP_CALL:
        return encode_result(as_result(n->result, 1)) |
               encode_source(as_pair((Region){.type = TYPE_UD}), 0) | encode_source(offset, 1);
    case OP_RET: return no_result | encode_source(as_pair(n->sources[0]), 0);
    case OP_JMPI:
        return encode_result(as_result(ip, 1)) | encode_source(ip, 0) | encode_source(offset, 1);
    default: break;
    }
    if (n->source_count == 3)
        return encode_ternary(n);
    Bits bits = encode_result(n->result);
    for (int i = 0; i < n->source_count; i++)
        bits |= encode_source(n->sources[i], i);
    return bits;
}

Bits encode_gen9(const Native *n)
{
    enum { SPLIT_SEND = 51 };
    unsigned lanes = n->source_count == 3 ? MAX(n->lanes, 4) : n->lanes;
    return in_field(OPCODE, n->second_length ? SPLIT_SEND : opcodes[n->op].gen9_code) |
           in_field(QUARTER, n->first_lane / 8) | in_field(SWITCH, n->switches_thread) |
           in_field(PREDICATE, predicate_code(n)) |
           in_field(PREDICATE_INVERTED, is_inverted(n->predicate)) |
           in_field(LANES, log2_of(lanes)) |
           in_field(FUNCTION, n->condition | n->function | n->message.unit) |
           in_field(ACCUMULATOR_OR_BACK, n->writes_accumulator || n->jumps_back) |
           in_field(SATURATE, n->saturates) |
           in_field(FLAG, n->predicate || n->condition ? n->flag : 0) |
           in_field(NO_MASK, n->ignores_mask) | encode_operands(n);
}
