/* Sines, cosines and tangents. */
#pragma once

#include "real.h"

/* An angle of steps * step + rest, where the rest is at most half a step. */
typedef struct {
    real rest;
    uint steps;
} Angle;

/* 1 / (2 pi), lowest word first, to three words beyond the digits of the largest exponent: it is
 * scaled by 2^(BIAS + 2 - DIGITS + 3 WIDTH). */
static constant Bits turns_per_radian[] = {
    BY_TYPE(ITEMS(0x21C820FF, 0xB14ACC9E, 0x9A6EE06D, 0x13ABE8FA, 0x220A94FE, 0x7CC1B727, 0x51),
            ITEMS(0xED7EC47E35742158, 0x1CE7DE294A4BA9AF, 0x9EEB1FAF97C5ECF4, 0x18FD9A797FA8B5D4,
                  0xD9FB3C9F2C26DD3D, 0xBC462D6829B47DB4, 0xE25FFF7816603FBC, 0x117E2EF7E4A0EC7F,
                  0x4758E60D4CE7D272, 0x71C09AD17DF904E6, 0x8D7D4BAED1213A6, 0x77AC72C4A69CFBA2,
                  0x24BBA827464873F8, 0x91B8E909374B8019, 0x458EAF7AEF1586DC, 0x8A5664F10E4107F9,
                  0x9D5F47D4D377036D, 0xE60DB9391054A7F0, 0x28B))};

enum { TURN_WORDS = sizeof turns_per_radian / sizeof(Bits) };

/* Shifts them down to words[0] to words[2]. Choosing among constants takes less code than loading.
 */
HELPER void shift_turns_per_radian(Bits words[TURN_WORDS], uint count)
{
#pragma unroll
    for (int i = 0; i < TURN_WORDS; i++)
        words[i] = turns_per_radian[i];
#pragma unroll
    for (int reach = (TURN_WORDS - 3) / 2; reach; reach /= 2)
#pragma unroll
        for (int i = 0; i < reach + 3; i++) {
            Bits kept = words[i], moved = words[i + reach]; /* or LLVM chooses an address */
            words[i] = count & reach * WIDTH ? moved : kept;
        }
#pragma unroll
    for (int i = 0; i < 3; i++)
        words[i] = __builtin_elementwise_fshr(words[i + 1], words[i], (Bits)count);
}

typedef unsigned _BitInt(2 * WIDTH) Turns;

/* Payne and Hanek's method: only three words of 1 / (2 pi) bear on the fraction of a turn. */
HELPER Angle reduce_large(real x, int steps_log2, bool adds_quarter)
{
    Bits digits = as_bits(with_top(x, (top(x) & FRACTION_MASK) | top(LEAST_NORMAL)));
    Bits words[TURN_WORDS];
    shift_turns_per_radian(words, (~top(x) & EXPONENT_MASK) >> EXPONENT_SHIFT);
    Turns turns =
        digits * ((Turns)words[2] << WIDTH | words[1]) + ((Turns)digits * words[0] >> WIDTH);
    turns = x < 0 ? -turns : turns;

    SignedBits low = turns;
    Bits step = (Bits)1 << (WIDTH - steps_log2);
    Bits high = (Bits)(turns >> WIDTH) + (low < 0) + ((Bits)adds_quarter << (WIDTH - 2));
    uint steps = (high + step / 2) / step;
    SignedBits rest = high - steps * step;
    const real unit = power_of_two(-WIDTH);
    real head = rest, tail = fma(low, unit, (int)(rest - (SignedBits)head));
    real radians = fma(head, 2 * PI * unit, fma(head, 2 * PI_REST * unit, tail * (2 * PI * unit)));
    return (Angle){fma(x, 0, radians), steps};
}

/* Cody and Waite's method. The parts of pi are all positive, so that a zero keeps its sign. */
HELPER Angle reduce_small(real x, int steps_log2, bool adds_quarter)
{
    const real parts[] = {BY_TYPE(0x1.921fb4p1f, PI),
                          BY_TYPE(0x1.4442dp-23f, 0x1.1a62633145c06p-53),
                          BY_TYPE(0x1.84698ap-47f, 0x1.c1cd129024e09p-106)};
    const real per_pi = 1 << (steps_log2 - 1), per_radian = per_pi * BY_TYPE(M_1_PI_F, M_1_PI);
    real rounded =
        adds_quarter ? fma(x, per_radian, per_pi / 2) + ROUNDER : fma(x, per_radian, ROUNDER);
    real steps = rounded - ROUNDER - (adds_quarter ? per_pi / 2 : 0);
    for (int i = 0; i < 3; i++)
        x = fma(steps, -parts[i] / per_pi, x);
    return (Angle){x, low_bits(rounded)};
}

/* Splits x, or x + pi / 2, where a turn has 2^steps_log2 steps. */
HELPER Angle reduce(real x, int steps_log2, bool adds_quarter)
{
    return fabs(x) >= BY_TYPE(0x1p17f, 0x1p40) ? reduce_large(x, steps_log2, adds_quarter)
                                               : reduce_small(x, steps_log2, adds_quarter);
}

/* (sin(x) / x - 1) / x^2 in x^2, for |x| up to pi / 2 and up to pi / 4, and (cos(x) - 1) / x^2 up
 * to pi / 4. Each range is a little wider, for the error of the count of steps. */
TERMS(wide_sine_terms, (-0x1.55554cp-3, 0x1.110edp-7, -0x1.9f6df2p-13, 0x1.5d8bd4p-19),
      (-0x1.5555555555555p-3, 0x1.11111111110c8p-7, -0x1.a01a01a014d6fp-13, 0x1.71de3a52a0ad4p-19,
       -0x1.ae6454d46ed8dp-26, 0x1.6123cd049c625p-33, -0x1.ae43835b59c0dp-41,
       0x1.88327eaae45c2p-49));
TERMS(sine_terms, (-0x1.555544p-3, 0x1.1106bcp-7, -0x1.991698p-13),
      (-0x1.5555555555547p-3, 0x1.111111110f56dp-7, -0x1.a01a019bab8ccp-13, 0x1.71de351c154b6p-19,
       -0x1.ae5e1c660f672p-26, 0x1.5d7d13945cae3p-33));
TERMS(cosine_terms, (-0x1p-1, 0x1.55554ap-5, -0x1.6c0c0ep-10, 0x1.99db8ep-16),
      (-0x1p-1, 0x1.5555555555549p-5, -0x1.6c16c16c14bcfp-10, 0x1.a01a019c24ec5p-16,
       -0x1.27e4f7a4eb54bp-22, 0x1.1ee9a7a63482ep-29, -0x1.8f8b727d3d7cap-37));

/* Adding 0 to the small factor makes it +0 for either zero, and so keeps the sign of x. */
#define SINE(terms, x) fma(fma(POLYNOMIAL(terms, (x) * (x)), (x) * (x), 0), x, x)

/* Never above 1, though rounding errors could take it there: the last term for floats is lowered
 * just enough, and a double loses its excess with its low word. */
HELPER real wide_sine(real x)
{
    real sine = SINE(wide_sine_terms, x);
    return BY_TYPE(sine, as_double((uint2)(fabs(sine) > 1 ? 0 : low_bits(sine), top(sine))));
}

HELPER real sine_of_half_turns(Angle angle)
{
    return flip_sign(wide_sine(angle.rest), angle.steps << 31);
}

OVERLOAD real sin(real x)
{
    return sine_of_half_turns(reduce(x, 1, false));
}

OVERLOAD real cos(real x)
{
    return sine_of_half_turns(reduce(x, 1, true));
}

/* The sine and cosine of the rest, which trade places after an odd number of quarter turns. */
HELPER real2 unsigned_sincos(Angle angle)
{
    real square = angle.rest * angle.rest;
    real2 pair =
        (real2)(SINE(sine_terms, angle.rest), fma(POLYNOMIAL(cosine_terms, square), square, 1));
    return angle.steps & 1 ? pair.yx : pair;
}

OVERLOAD real sincos(real x, private real *cosine)
{
    Angle angle = reduce(x, 2, false);
    real2 pair = unsigned_sincos(angle);
    *cosine = flip_sign(pair.y, (angle.steps + 1) << 30);
    return flip_sign(pair.x, angle.steps << 30);
}

HELPER real tangent(Angle angle)
{
    real2 pair = unsigned_sincos(angle);
    return flip_sign(quotient(pair.x, pair.y), angle.steps << 31);
}

OVERLOAD real tan(real x)
{
    return tangent(reduce(x, 2, false));
}

/* The same angle in half turns, from -1 to 1. */
HELPER real within_a_turn(real x)
{
    return fma(-2, rint(x * 0.5f), x);
}

HELPER real times_pi(real x)
{
    return fma(x, PI, x * PI_REST);
}

OVERLOAD real sinpi(real x)
{
    real angle = within_a_turn(x), size = fmin(fabs(angle), 1 - fabs(angle));
    return copysign(wide_sine(times_pi(size)), size == 0 ? x : angle);
}

OVERLOAD real cospi(real x)
{
    return wide_sine(times_pi(0.5f - fabs(within_a_turn(x))));
}

OVERLOAD real tanpi(real x)
{
    real size = fabs(x), angle = within_a_turn(size), rounded = fma(angle, 2, ROUNDER);
    Angle split = {times_pi(fma(rounded - ROUNDER, -0.5f, angle)), low_bits(rounded)};
    if (split.rest == 0) /* the zeroes and poles change sign from one half turn to the next */
        return flip_sign(split.steps & 1 ? INFINITY : 0, top(x) ^ split.steps << 30);
    return flip_sign(tangent(split), top(x));
}
