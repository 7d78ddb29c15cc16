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

/* compact.c: the instruction's 64-bit form, or 0 if it has none. */
uint64_t compact_form(const Native *native, Bits bits);
