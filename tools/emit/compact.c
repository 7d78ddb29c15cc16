/* The 64-bit form of an instruction keeps some fields, and replaces groups of others by their index
 * in a table of common values that the hardware holds. */
#include "tools/emit/encoding.h"

static const uint64_t controls[] = {0x4,     0x3,     0x2000,  0x2004,  0x2003,  0x80004, 0x24,
                                    0xA0004, 0x0,     0x10004, 0x13,    0x60004, 0x20004, 0x22004,
                                    0x40004, 0x104,   0xA0003, 0x184,   0x2001,  0x144,   0x1C4,
                                    0x82004, 0x23,    0x33,    0xA2004, 0x80003, 0x22000, 0x10003,
                                    0xA0084, 0x20003, 0x8003,  0x2024};
static const uint64_t data_types[] = {0xD6954, 0x6954,  0x2B54,  0x56D54, 0xD4954, 0xD2954, 0x54D54,
                                      0x800,   0xD0954, 0x2ECCC, 0xB68CC, 0x52D54, 0x96844, 0x50D54,
                                      0x36CCC, 0x16C44, 0x7154,  0x2CCCC, 0x822,   0x2844,  0x26C2A,
                                      0xEC22,  0x97044, 0x694C,  0x8C8CC, 0x6854,  0x2EC4C, 0x2822,
                                      0x6834,  0x6814,  0x68D4,  0x2954};
static const uint64_t subregisters[] = {
    0x0,   0x4000, 0x1000, 0x3000, 0x80,  0x2000, 0x5000, 0x8,  0x100, 0x6000, 0x7000,
    0x200, 0x4,    0x300,  0x280,  0x180, 0x380,  0x1C,   0x10, 0xC,   0x18,   0x14,
    0x2,   0x140,  0x40,   0x84,   0x5C,  0x42,   0x18C,  0x20, 0x60,  0x6300};
static const uint64_t first_regions[] = {0x464, 0x0,   0x466, 0x465, 0x2,   0x200, 0x240, 0x340,
                                         0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x1,   0xF10};
static const uint64_t second_regions[] = {0x119, 0x0,  0x919, 0x800, 0x519, 0x8D0, 0x80,  0x89,
                                          0x889, 0xD0, 0xD1,  0xC0,  0xD19, 0x400, 0xC00, 0x8D1};
static const uint64_t ternary_controls[] = {
    0x4A540004, 0x4A540003, 0x48540003, 0x4A542003, 0x48542003, 0x48540013, 0x4A540013, 0x48542013,
    0x4A542013, 0x4A542004, 0x48540004, 0x4A550004, 0x4A540024, 0x48542004, 0x4A542000, 0x4A550003,
    0x48542033, 0x48542023, 0x4A542033, 0x4A542023, 0x48540023, 0x48540033, 0x4A540023, 0x4A540033,
    0x48550004, 0x4A552004, 0x4A542024, 0x4A442000, 0x48540024, 0x4A550024, 0x4A542002, 0x48550003};
static const uint64_t ternary_sources[] = {
    0x12C300, 0x12C242, 0x16C343, 0x12C343, 0x160143, 0x16C34B, 0x14C343, 0x10C300,
    0x16C300, 0x16CB43, 0x16E343, 0x160100, 0x10C343, 0x12E300, 0x12E343, 0x12C34B,
    0x120143, 0x12C308, 0x120100, 0x16E300, 0x12CB00, 0x14C300, 0x12CB43, 0x16CB4B,
    0x14C34B, 0x16E34B, 0x162143, 0x160943, 0x16C308, 0x16CB00, 0x120943, 0x14CB43};
static const uint64_t ternary_subregisters[] = {
    0x0,     0x20000, 0x180,   0xA0000, 0x80380, 0x60000, 0x40000, 0x2000,
    0x1000,  0xC0000, 0x80000, 0xE0000, 0x6000,  0x80,    0x4000,  0x3000,
    0x5000,  0x7000,  0x100,   0x200,   0x300,   0x280,   0x380,   0xC0380,
    0x20100, 0x20180, 0x40180, 0x80300, 0x80280, 0x60080, 0xA0380, 0x40080};

enum { MAX_RUNS = 16, COMPACT_BIT = 29 };

/* A field of the compact form: the runs of the full form that make it up, highest first. */
typedef struct {
    Field to;
    const uint64_t *table; /* NULL if the bits are kept as they are */
    size_t table_size;
    Field from[MAX_RUNS];
} Part;

#define KEPT NULL, 0
#define INDEX(table) table, COUNT_OF(table)

/* The last two are where an immediate goes instead. */
static const Part binary_parts[] = {
    {{28, 24}, INDEX(controls), {{95, 92}, {34, 31}, {28, 16}}},
    {{34, 30}, INDEX(data_types), {{98, 98}, {91, 88}, {66, 66}, {50, 46}, {43, 35}}},
    {{39, 35}, INDEX(subregisters), {{103, 99}, {71, 67}, {55, 51}}},
    {{51, 48}, INDEX(first_regions), {{87, 80}, {65, 64}, {45, 44}}},
    {{6, 0}, KEPT, {{6, 0}}},
    {{15, 8}, KEPT, {{15, 8}}},
    {{23, 16}, KEPT, {{63, 56}}},
    {{47, 40}, KEPT, {{79, 72}}},
    {{55, 52}, INDEX(second_regions), {{121, 112}, {97, 96}}},
    {{63, 56}, KEPT, {{111, 104}}},
};

static const Field short_immediate = {63, 52}, full_immediate = {127, 96};

static const Part ternary_parts[] = {
    {{28, 24},
     INDEX(ternary_controls),
     {{95, 92}, {90, 88}, {82, 80}, {50, 50}, {48, 48}, {42, 36}, {34, 31}, {28, 16}}},
    {{34, 30},
     INDEX(ternary_sources),
     {{114, 112}, {98, 96}, {91, 91}, {87, 83}, {66, 64}, {47, 43}, {35, 35}}},
    {{39, 35}, INDEX(ternary_subregisters), {{119, 115}, {103, 99}, {71, 67}, {55, 51}}},
    {{6, 0}, KEPT, {{6, 0}}},
    {{15, 8}, KEPT, {{15, 8}}},
    {{23, 16}, KEPT, {{63, 56}}},
    {{47, 40}, KEPT, {{79, 72}}},
    {{55, 48}, KEPT, {{127, 120}}},
    {{63, 56}, KEPT, {{111, 104}}},
};

static uint64_t pack_parts(const Part *parts, size_t count, Bits bits)
{
    uint64_t compact = UINT64_C(1) << COMPACT_BIT;
    for (const Part *part = parts; part < parts + count; part++) {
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

/* Twelve bits: a float's highest, or an integer's lowest. -1 if they are not enough. */
static int shorten(const Region *immediate)
{
    uint32_t bits = immediate->value;
    if (immediate->type == TYPE_F)
        return bits << 12 ? -1 : (int)(bits >> 20);
    if (!types[immediate->type].is_signed || immediate->type == TYPE_V)
        return bits >> 12 ? -1 : (int)bits;
    return (bits + 0x800) >> 12 ? -1 : (int)(bits & 0xFFF);
}

uint64_t compact_form(const Native *native, Bits bits)
{
    if (!opcodes[native->op].sources || opcode_has(native->op, OUT_OF_ORDER) || native->symbol)
        return 0;
    const Region *last = &native->sources[native->source_count - 1];
    if (native->source_count == 3)
        return pack_parts(ternary_parts, COUNT_OF(ternary_parts), bits);
    if (last->file != REGION_IMMEDIATE)
        return pack_parts(binary_parts, COUNT_OF(binary_parts), bits);
    int immediate = shorten(last);
    bits &= ~in_field(full_immediate, UINT32_MAX);
    uint64_t compact =
        immediate < 0 ? 0 : pack_parts(binary_parts, COUNT_OF(binary_parts) - 2, bits);
    return compact ? compact | in_field(short_immediate, immediate) : 0;
}
