/* The operands of a sweep: edge values in all pairs, then random ones of several kinds. */
#pragma once

#include "tests/accuracy/answers.h"
#include "tests/accuracy/inputs.h"

typedef enum {
    ANY_ZERO = 1 << 0,   /* the sign of a zero result is open */
    FINITE = 1 << 1,     /* defined for finite operands and results only */
    UNIT = 1 << 2,       /* never exceeds 1 in size */
    FLOAT_ONLY = 1 << 3, /* has no form for half or double */
    GEOMETRIC = 1 << 4,  /* takes up to four elements together */
    SPATIAL = 1 << 5,    /* takes at least three */
    /* Hard operands to add: */
    POWER = 1 << 6,    /* results of every size from bases near 1 */
    PRODUCT = 1 << 7,  /* sums that cancel, or lie near a tie */
    QUOTIENT = 1 << 8, /* quotients as near to a tie as can be */
    SQUARE = 1 << 9,   /* the same for roots */
    NATIVE = FLOAT_ONLY | FINITE | ANY_ZERO,
} Trait;

static int edge_integer(size_t index)
{
    return index < EDGES - 4 ? (int)index - 12
                             : (int[]){INT_MIN, INT_MIN + 1, INT_MAX - 1, INT_MAX}[index % 4];
}

/* A tie is an odd number of digits + 1 bits. Its product with y is made to end in a small number,
 * so that the rest of the product, divided by y, is all but the tie. */
static void make_hard_quotient(Case *c)
{
    int digits = format->digits;
    uint64_t y = random_bits() >> (64 - digits) | UINT64_C(1) << (digits - 1) | 1, inverse = y;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - y * inverse;
    uint64_t tie = inverse * (2 * random_between(-2, 1) + 1) % (UINT64_C(2) << digits);
    c->x = rounded(scalbnl((Real)tie * y, -2 * digits));
    c->y = scalbnl(y, -digits);
}

/* The same, where the tie's square ends in a small number. The tie is found bit by bit. */
static void make_hard_square(Case *c)
{
    int digits = format->digits;
    uint64_t end = 8 * random_between(-40, 40) + 1, tie = 1, modulus = UINT64_C(2) << digits;
    for (int bit = 3; bit <= digits + 1; bit++)
        tie += ((tie * tie - end) >> bit & 1) << (bit - 1);
    tie = MAX(tie, modulus - tie);
    c->x = rounded(scalbnl((Real)tie * tie, -2 * digits));
}

static void make_hard_power(Case *c)
{
    c->x = rounded(1 + random_up_to(random_bits() % 2 ? -1 : -random_between(1, format->digits)));
    c->y = rounded(random_up_to(0) * (format->max_exponent + format->digits) / log2l(c->x));
    c->n = fabsl(c->y) < INT_MAX ? (int)c->y + random_between(0, 1) : 0;
}

static void make_hard_product(Case *c)
{
    Real product = c->x * c->y;
    if (random_bits() % 2) {
        c->z = nearby(-product);
    } else if (isfinite(c->z)) {
        c->y = rounded(spacing(c->z) / 2 / c->x);
    }
}

static Case make_case(size_t index, Trait traits)
{
    Case c = {.x = random_real(), .y = random_real(), .z = random_real()};
    c.n = random_up_to(random_bits() % 4 ? random_between(2, 12) : random_between(13, 30));
    if (index < (size_t)EDGES * EDGES) {
        c.x = edge(index % EDGES);
        c.y = edge(index / EDGES);
        c.z = edge(random_bits());
        c.n = edge_integer(index / EDGES);
    } else if (is_half && index - EDGES * EDGES < 1 << 16) {
        c.x = from_bits((index - EDGES * EDGES) * 40503); /* each once, evenly spread */
    } else if (traits & POWER && index % 2) {
        make_hard_power(&c);
    } else if (traits & QUOTIENT && index % 4 == 1) {
        make_hard_quotient(&c);
    } else if (traits & SQUARE && index % 4 == 1) {
        make_hard_square(&c);
    }
    if (traits & PRODUCT && index >= (size_t)EDGES * EDGES && index % 2)
        make_hard_product(&c);
    return c;
}
