/* The bits of an instruction. */
#pragma once

#include "tools/emit/native.h"

typedef unsigned __int128 Bits;

typedef struct {
    uint8_t high, low;
} Field;

static inline uint64_t get_field(Bits bits, Field field)
{
    return (uint64_t)(bits >> field.low) & ((UINT64_C(2) << (field.high - field.low)) - 1);
}

static inline Bits in_field(Field field, uint64_t value)
{
    return (Bits)(value & ((UINT64_C(2) << (field.high - field.low)) - 1)) << field.low;
}

#define FIELD(name, high, low) static const Field name = {high, low}

/* These are in the same place in every format. A jump's first target is an immediate. */
FIELD(IMMEDIATE, 127, 96);
FIELD(SECOND_TARGET, 95, 64);

static inline unsigned log2_of(unsigned number)
{
    return __builtin_ctz(number);
}

static inline unsigned vertical_code(const Region *region)
{
    return region->file == REGION_GATHERED ? 0xF : stride_code(region->vertical);
}

static inline uint32_t immediate_code(const Region *region)
{
    bool is_word = types[region->type].size == 2 && region->type != TYPE_V;
    return is_word ? (region->value & UINT16_MAX) * 0x10001 : region->value;
}

static inline unsigned predicate_code(const Native *n)
{
    return n->predicate >= PREDICATE_ANY ? 2 * log2_of(n->any_lanes) + 2
                                         : n->predicate != PREDICATE_NONE;
}

/* Without a jump's targets. */
Bits encode_gen9(const Native *native);
Bits encode_xe(const Native *native);

/* compact.c: the instruction's 64-bit form, or 0 if it has none. */
uint64_t compact_form(const Native *native, Bits bits);
