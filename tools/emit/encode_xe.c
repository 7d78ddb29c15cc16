/* Encodes instructions in the Xe format. */
#include "tools/emit/encoding.h"

typedef struct {
    Field from, to;
} Run;

FIELD(OPCODE, 6, 0);
FIELD(WAIT, 15, 8);
FIELD(LANES, 18, 16);
FIELD(FIRST_LANE, 21, 19);
FIELD(FLAG, 23, 22);
FIELD(PREDICATE, 27, 24);
FIELD(PREDICATE_INVERTED, 28, 28);
FIELD(NO_MASK, 31, 31);
FIELD(ACCUMULATOR_OR_BACK, 33, 33);
FIELD(SATURATE_OR_END, 34, 34);
FIELD(RESULT_IS_INDIRECT, 35, 35);
FIELD(RESULT_TYPE, 39, 36);
FIELD(RESULT_STRIDE, 49, 48);
FIELD(RESULT, 63, 50);
FIELD(FUNCTION, 95, 92); /* or the condition, or a message's unit */
FIELD(SECOND_LENGTH, 103, 99);
FIELD(DPAS_ROWS, 45, 43);
FIELD(DPAS_DEPTH_CODE, 49, 48);
FIELD(BFN_LOW, 87, 84);
static const Field is_indirect_fields[] = {{80, 80}, {112, 112}};

/* A send's extended descriptor is a binding table index, or it is in a register: a0.2, whole. */
static const Bits scratch_surface = (Bits)1 << 49 | (Bits)2 << 40 | (Bits)1 << 39;
static const Run surface_runs[] = {{{1, 0}, {65, 64}}, {{3, 2}, {97, 96}}, {{7, 4}, {127, 124}}};

typedef struct {
    Field type, absolute, negate, is_immediate, place, horizontal, width, vertical;
} SourceFields;

static const SourceFields two_sources[] = {
    {{43, 40}, {44, 44}, {45, 45}, {46, 46}, {79, 66}, {65, 64}, {83, 81}, {87, 84}},
    {{91, 88}, {120, 120}, {121, 121}, {47, 47}, {111, 98}, {97, 96}, {115, 113}, {119, 116}},
};

/* Here `width` and `vertical` are the low and high bit of the vertical stride. */
static const SourceFields three_sources[] = {
    {{42, 40}, {44, 44}, {45, 45}, {46, 46}, {79, 66}, {65, 64}, {35, 35}, {43, 43}},
    {{90, 88}, {86, 86}, {87, 87}, {0}, {111, 98}, {97, 96}, {83, 83}, {91, 91}},
    {{82, 80}, {84, 84}, {85, 85}, {47, 47}, {127, 114}, {113, 112}, {0}, {0}},
};

/* Where each run of a message descriptor's bits goes. */
static const Run descriptor_runs[] = {
    {{10, 0}, {91, 81}},  {{19, 11}, {121, 113}}, {{24, 20}, {55, 51}},
    {{29, 25}, {71, 67}}, {{31, 30}, {123, 122}},
};

static unsigned place_code(const Region *region)
{
    if (is_indirect(region))
        return 0;
    return region->value << 1 | (region->file == REGION_GRF);
}

static unsigned wait_code(const Native *n)
{
    static const uint8_t alone[] = {
        [TOKEN_SET] = 0x40, [TOKEN_RESULT] = 0x20, [TOKEN_SOURCES] = 0x30};
    if (!n->token_use)
        return n->pipe << 3 | n->distance;
    return (n->distance ? 0x80 | n->distance << 4 : alone[n->token_use]) | n->token;
}

static Bits encode_header(const Native *n)
{
    return in_field(OPCODE, opcodes[n->op].xe_code) | in_field(WAIT, wait_code(n)) |
           in_field(LANES, log2_of(n->lanes)) | in_field(FIRST_LANE, n->first_lane / 4) |
           in_field(FLAG, n->predicate || n->condition ? n->flag : 0) |
           in_field(PREDICATE, predicate_code(n)) |
           in_field(PREDICATE_INVERTED, is_inverted(n->predicate)) |
           in_field(NO_MASK, n->ignores_mask) |
           in_field(ACCUMULATOR_OR_BACK, n->writes_accumulator || n->jumps_back) |
           in_field(SATURATE_OR_END, n->saturates || n->ends_thread) |
           (n->op == OP_BFN
                ? in_field(FUNCTION, n->function >> 4) | in_field(BFN_LOW, n->function)
                : in_field(FUNCTION,
                           n->op == OP_DPAS ? 0 : n->condition | n->function | n->message.unit));
}

static Bits encode_register(const SourceFields *fields, const Region *region)
{
    return in_field(fields->absolute, (region->modifiers & MODIFY_ABSOLUTE) != 0) |
           in_field(fields->negate, (region->modifiers & (MODIFY_NEGATE | MODIFY_INVERT)) != 0) |
           in_field(fields->place, place_code(region)) |
           in_field(fields->horizontal, stride_code(region->horizontal));
}

static Bits encode_source(const Native *n, int index)
{
    const Region *region = &n->sources[index];
    const SourceFields *fields =
        n->source_count == 3 ? &three_sources[index] : &two_sources[index > 0];
    Bits bits = in_field(fields->type, types[region->type].xe_code);
    if (region->file == REGION_IMMEDIATE) {
        Field place =
            n->source_count == 3 ? (Field){fields->place.high, fields->horizontal.low} : IMMEDIATE;
        return bits | in_field(fields->is_immediate, 1) | in_field(place, immediate_code(region));
    }
    bits |= encode_register(fields, region) |
            in_field(is_indirect_fields[index > 0], is_indirect(region));
    if (n->source_count < 3)
        return bits | in_field(fields->width, log2_of(region->width)) |
               in_field(fields->vertical, vertical_code(region));
    unsigned vertical = index == 2             ? 0
                        : region->vertical > 1 ? log2_of(region->vertical)
                                               : region->vertical;
    return bits | in_field(fields->width, vertical & 1) | in_field(fields->vertical, vertical >> 1);
}

static Bits encode_alu(const Native *n)
{
    unsigned stride =
        n->source_count == 3 ? n->result.horizontal - 1U : stride_code(n->result.horizontal);
    Bits bits = in_field(RESULT_TYPE, types[n->result.type].xe_code) |
                in_field(RESULT_STRIDE, stride) | in_field(RESULT, place_code(&n->result)) |
                in_field(RESULT_IS_INDIRECT, is_indirect(&n->result));
    for (int i = 0; i < n->source_count; i++)
        bits |= encode_source(n, i);
    return bits;
}

static Bits encode_dpas(const Native *n)
{
    Bits bits = in_field(RESULT_TYPE, types[n->result.type].xe_code) |
                in_field(RESULT, place_code(&n->result)) | in_field(DPAS_ROWS, n->rows - 1) |
                in_field(DPAS_DEPTH_CODE, log2_of(DPAS_DEPTH));
    for (int i = 0; i < 3; i++)
        bits |= in_field(three_sources[i].place, place_code(&n->sources[i])) |
                in_field(three_sources[i].type,
                         i ? precision_of(n, i)->type_code : types[n->result.type].xe_code) |
                in_field(three_sources[i].absolute, i ? precision_of(n, i)->split_code % 2 : 0) |
                in_field(three_sources[i].negate, i ? precision_of(n, i)->split_code / 2 : 0);
    return bits;
}

static Bits scatter(const Run *runs, size_t count, uint32_t value)
{
    Bits bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= in_field(runs[i].to, get_field(value, runs[i].from));
    return bits;
}

static Bits encode_send(const Native *n)
{
    Bits bits =
        in_field(RESULT, place_code(&n->result)) | in_field(SECOND_LENGTH, n->second_length);
    for (int i = 0; i < 2; i++)
        bits |= in_field(two_sources[i].place, place_code(&n->sources[i]));
    return bits | scatter(descriptor_runs, COUNT_OF(descriptor_runs), n->message.descriptor) |
           (n->message.uses_scratch
                ? scratch_surface
                : scatter(surface_runs, COUNT_OF(surface_runs), n->message.surface));
}

Bits encode_xe(const Native *n)
{
    Bits bits = encode_header(n);
    switch (n->op) {
    case OP_NOP: return bits;
    case OP_SEND: return bits | encode_send(n);
    case OP_DPAS: return bits | encode_dpas(n);
    case OP_SYNC:
        return bits | in_field(RESULT_STRIDE, 1) | (n->source_count ? encode_source(n, 0) : 0);
    case OP_CALL:
        return bits | in_field(two_sources[0].is_immediate, 1) |
               in_field(RESULT, place_code(&n->result));
    case OP_RET: return bits | in_field(two_sources[0].place, place_code(&n->sources[0]));
    case OP_GOTO:
    case OP_JOIN:
        return bits | in_field(two_sources[0].is_immediate, 1) |
               in_field(two_sources[1].is_immediate, n->op == OP_GOTO);
    default: return bits | encode_alu(n);
    }
}
