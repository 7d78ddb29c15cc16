/* Bit fields and little-endian memory. */
#pragma once

#include <stdint.h>
#include <string.h>

/* The lowest `count` bits, up to 32. */
static inline uint32_t low_bits(unsigned count)
{
    return (uint32_t)((UINT64_C(1) << (count & 63)) - 1);
}

/* Bits high:low, as Intel's layouts write them. */
static inline uint32_t field(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & low_bits(high - low + 1);
}

static inline uint64_t load_bytes(const void *from, unsigned size)
{
    uint64_t value = 0;
    memcpy(&value, from, size);
    return value;
}

static inline uint32_t load_dword(const void *from)
{
    return load_bytes(from, 4);
}

static inline void store_dword(void *to, uint32_t value)
{
    memcpy(to, &value, 4);
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* `lane` is the number of each set bit of a 32-bit mask in turn. */
#define FOR_BITS(lane, mask)                                                                       \
    for (uint32_t rest = (mask), (lane); rest && ((lane) = __builtin_ctz(rest), 1); rest &= rest - 1)
