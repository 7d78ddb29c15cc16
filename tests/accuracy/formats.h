/* half, float and double as long doubles, which hold them all with 11 bits to spare. */
#pragma once

#include "lib/memory.h"

#include <math.h>
#include <string.h>

typedef long double Real;

typedef struct {
    const char *name, *bits_name;
    int size, digits, max_exponent;
} Format;

static const Format formats[] = {
    {"half", "ushort", 2, 11, 15}, {"float", "uint", 4, 24, 127}, {"double", "ulong", 8, 53, 1023}};

static const Format *format;

#define is_half (format->size == 2)
#define is_float (format->size == 4)
#define is_double (format->size == 8)

static const Format *find_format(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!strcmp(name, formats[i].name))
            return &formats[i];
    fail_usage("'%s' is not half, float or double", name);
}

static Real smallest_normal(void)
{
    return scalbnl(1, 1 - format->max_exponent);
}

static Real overflow(void)
{
    return scalbnl(2, format->max_exponent);
}

/* The gap between the numbers of x's binade. */
static Real spacing(Real x)
{
    int exponent = MIN(MAX(ilogbl(x), 1 - format->max_exponent), format->max_exponent);
    return scalbnl(1, exponent + 1 - format->digits);
}

/* The specification's: at a power of two, the gap below. */
static Real ulp(Real x)
{
    return spacing(x * (1 - 0x1p-64L));
}

static Real rounded(Real x)
{
    if (!is_half)
        return is_float ? (float)x : (double)x;
    x = rintl(x / spacing(x)) * spacing(x);
    return fabsl(x) >= overflow() ? x * INFINITY : x;
}

static Real from_bits(uint64_t bits)
{
    int fraction_bits = format->digits - 1, all_ones = 2 * format->max_exponent + 1;
    uint64_t one = UINT64_C(1) << fraction_bits, fraction = bits & (one - 1);
    int field = bits >> fraction_bits & all_ones;
    Real size = field == all_ones ? (fraction ? NAN : INFINITY)
                                  : scalbnl(fraction + (field ? one : 0),
                                            MAX(field, 1) - format->max_exponent - fraction_bits);
    return bits >> (8 * format->size - 1) & 1 ? -size : size;
}

static uint64_t to_bits(Real x)
{
    uint64_t sign = (uint64_t)!!signbit(x) << (8 * format->size - 1);
    uint64_t one = UINT64_C(1) << (format->digits - 1);
    if (!isfinite(x))
        return sign | (2 * format->max_exponent + 1) * one | (isnan(x) ? one / 2 : 0);
    int field = MAX(ilogbl(x), 1 - format->max_exponent) + format->max_exponent;
    return sign | ((field - 1) * one + (uint64_t)(fabsl(x) / spacing(x)));
}
