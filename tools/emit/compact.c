/* The 64-bit form of an instruction keeps some fields, and replaces groups of others by their index
 * in a table of common values that the hardware holds. */
#include "tools/emit/compact_tables.h"
#include "tools/emit/encoding.h"

enum { MAX_RUNS = 9, MAX_PARTS = 16, COMPACT_BIT = 29 };

/* A field of the compact form, and the runs of the full form that make it up, highest first. */
typedef struct {
    Field to;
    const uint64_t *table; /* NULL if the bits are kept as they are */
    size_t table_size;
    Field from[MAX_RUNS];
} CompactPart;

typedef struct {
    CompactPart binary[MAX_PARTS]; /* the first two give way to an immediate's high and low bits */
    CompactPart ternary[MAX_PARTS];
} Format;

#define KEEP(high, low, from_high, from_low) {{high, low}, NULL, 0, {{from_high, from_low}}}
#define INDEX(high, low, table, ...) {{high, low}, table, COUNT_OF(table), {__VA_ARGS__}}

#define XE_BINARY(first_regions, second_regions)                                                   \
    {KEEP(63, 56, 111, 104),                                                                       \
     INDEX(55, 52, second_regions, {121, 112}, {97, 96}),                                          \
     INDEX(28, 24, xe_controls, {95, 92}, {34, 31}, {28, 16}),                                     \
     INDEX(34, 30, xe_types, {98, 98}, {91, 88}, {66, 66}, {50, 46}, {43, 35}),                    \
     INDEX(39, 35, xe_subregisters, {103, 99}, {71, 67}, {55, 51}),                                \
     INDEX(51, 48, first_regions, {87, 80}, {65, 64}, {45, 44}),                                   \
     KEEP(6, 0, 6, 0), KEEP(15, 8, 15, 8), KEEP(23, 16, 63, 56), KEEP(47, 40, 79, 72)}

#define XE_TERNARY(controls, sources, stride_high)                                                 \
    {INDEX(28, 24, controls, {95, 92}, {90, 88}, {82, 80}, {50, 50}, {stride_high, 48}, {42, 36},  \
           {34, 31}, {28, 16}),                                                                    \
     INDEX(34, 30, sources, {114, 112}, {98, 96}, {91, 91}, {87, 83}, {66, 64}, {47, 43}, {35, 35}), \
     INDEX(39, 35, xe_ternary_subregisters, {119, 115}, {103, 99}, {71, 67}, {55, 51}),            \
     KEEP(6, 0, 6, 0), KEEP(15, 8, 15, 8), KEEP(23, 16, 63, 56), KEEP(47, 40, 79, 72),             \
     KEEP(55, 48, 127, 120), KEEP(63, 56, 111, 104)}

static const Format formats[] = {
    [ENCODING_GEN9] = {{INDEX(39, 35, gen9_regions, {120, 109}), KEEP(63, 56, 108, 101),
                        INDEX(12, 8, gen9_controls, {33, 31}, {23, 12}, {10, 9}, {34, 34}, {8, 8}),
                        INDEX(17, 13, gen9_types, {63, 61}, {94, 89}, {46, 35}),
                        INDEX(22, 18, gen9_subregisters, {100, 96}, {68, 64}, {52, 48}),
                        INDEX(34, 30, gen9_regions, {88, 77}), KEEP(6, 0, 6, 0),
                        KEEP(23, 23, 28, 28), KEEP(27, 24, 27, 24), KEEP(47, 40, 60, 53),
                        KEEP(55, 48, 76, 69)},
                       {INDEX(9, 8, gen9_ternary_controls, {36, 32}, {28, 8}),
                        INDEX(11, 10, gen9_ternary_sources, {126, 125}, {105, 104}, {84, 83},
                              {114, 107}, {93, 86}, {72, 65}, {55, 37}),
                        KEEP(6, 0, 6, 0), KEEP(18, 12, 62, 56), KEEP(28, 28, 64, 64),
                        KEEP(31, 31, 31, 31), KEEP(32, 32, 85, 85), KEEP(33, 33, 106, 106),
                        KEEP(36, 34, 75, 73), KEEP(39, 37, 96, 94), KEEP(42, 40, 117, 115),
                        KEEP(49, 43, 82, 76), KEEP(56, 50, 103, 97), KEEP(63, 57, 124, 118)}},
    [ENCODING_XE] = {XE_BINARY(xe_first_regions, xe_second_regions),
                     XE_TERNARY(xe_ternary_controls, xe_ternary_sources, 48)},
    [ENCODING_XE_HP] = {XE_BINARY(xe_hp_first_regions, xe_hp_second_regions),
                        XE_TERNARY(xe_hp_ternary_controls, xe_hp_ternary_sources, 49)},
};

static uint64_t pack_parts(const CompactPart *parts, Bits bits)
{
    uint64_t compact = UINT64_C(1) << COMPACT_BIT;
    for (const CompactPart *part = parts; part->to.high; part++) {
        uint64_t value = 0;
        for (const Field *run = part->from; run->high; run++)
            value = value << (run->high - run->low + 1) | get_field(bits, *run);
        size_t index = 0;
        while (index < part->table_size && part->table[index] != value)
            index++;
        if (part->table && index == part->table_size)
            return 0;
        compact |= in_field(part->to, part->table ? index : value);
    }
    return compact;
}

/* Gen9 keeps the lowest 13 bits, signed. Xe keeps 12: a float's highest, or an integer's lowest.
 * -1 if they are not enough. */
static int shorten(const Region *immediate)
{
    uint32_t bits = immediate->value;
    if (ir.device->encoding == ENCODING_GEN9)
        return (immediate_code(immediate) + 0x1000) >> 13
                   ? -1
                   : (int)(immediate_code(immediate) & 0x1FFF);
    if (immediate->type == TYPE_F)
        return bits << 12 ? -1 : (int)(bits >> 20);
    if (!types[immediate->type].is_signed || immediate->type == TYPE_V)
        return bits >> 12 ? -1 : (int)bits;
    return (bits + 0x800) >> 12 ? -1 : (int)(bits & 0xFFF);
}

uint64_t compact_form(const Native *native, Bits bits)
{
    if (!opcodes[native->op].sources || opcode_has(native->op, OUT_OF_ORDER) || native->symbol ||
        native->op == OP_BFN)
        return 0;
    const Format *format = &formats[ir.device->encoding];
    const Region *last = &native->sources[native->source_count - 1];
    if (native->source_count == 3)
        return pack_parts(format->ternary, bits);
    if (last->file != REGION_IMMEDIATE)
        return pack_parts(format->binary, bits);
    int immediate = shorten(last);
    uint64_t compact =
        immediate < 0 ? 0 : pack_parts(format->binary + 2, bits & ~in_field(IMMEDIATE, UINT32_MAX));
    Field low = format->binary[1].to;
    return compact ? compact | in_field(low, immediate) |
                         in_field(format->binary[0].to, immediate >> (low.high - low.low + 1))
                   : 0;
}
