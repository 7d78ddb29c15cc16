/* Edge values and random values of the current format. */
#pragma once

#include "tests/accuracy/formats.h"

static uint64_t random_state;

/* SplitMix64. */
static uint64_t random_bits(void)
{
    uint64_t bits = random_state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

static int random_between(int low, int high)
{
    return low + random_bits() % (high - low + 1);
}

/* From -2^exponent to 2^exponent. */
static Real random_up_to(int exponent)
{
    return scalbnl((int64_t)random_bits(), exponent - 63);
}

static Real nearby(Real x)
{
    return rounded(rounded(x) + random_between(-3, 3) * ulp(x));
}

static Real random_real(void)
{
    /* Where results overflow or vanish, and the float and double nearest to a multiple of pi / 2.
     */
    const Real top = format->max_exponent + 1, bottom = 2 - top - format->digits;
    const Real limits[] = {top,
                           top * M_LN2l,
                           top * log10l(2),
                           (top + 1) * M_LN2l,
                           bottom,
                           bottom * M_LN2l,
                           bottom * log10l(2),
                           is_double ? 0x1.6ac5b262ca1ffp849L : 0x1.f37c8ap95L};
    switch (random_bits() % 16) {
    case 0:
    case 1:
    case 2: return from_bits(random_bits());
    case 3: return nearby(rintl(random_up_to(random_between(1, 10))) / 2);
    case 4: return nearby(rintl(random_up_to(random_between(1, 34))) * M_PI_2l);
    case 5:
        return rounded(copysignl(1, random_up_to(0)) +
                       random_up_to(-random_between(1, format->digits)));
    case 6: return rounded(random_up_to(random_between(-format->digits - 2, format->digits + 2)));
    case 7:
        return nearby(random_bits() % 4 ? scalbnl(1, random_between(bottom, top - 1))
                                        : limits[random_bits() % COUNT_OF(limits)]);
    case 8:
    case 9:
    case 10: return rounded(random_up_to(random_between(3, ilogbl(top) + 1)));
    default: return rounded(random_up_to(random_between(-1, 2)));
    }
}

enum { EDGE_SIZES = 18, EDGES = 2 * EDGE_SIZES };

static Real edge(size_t index)
{
    Real whole = 1 / spacing(1), least = from_bits(1), most = overflow() - ulp(overflow());
    const Real sizes[EDGE_SIZES] = {0,
                                    INFINITY,
                                    NAN,
                                    1,
                                    0.5,
                                    2,
                                    3,
                                    1.5,
                                    2.5,
                                    least,
                                    smallest_normal() - least,
                                    smallest_normal(),
                                    most,
                                    1 - ulp(1),
                                    1 + spacing(1),
                                    0.5L - ulp(0.5),
                                    whole - 0.5L,
                                    whole + 1};
    return index % 2 ? -sizes[index / 2 % EDGE_SIZES] : sizes[index / 2 % EDGE_SIZES];
}
