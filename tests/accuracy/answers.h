/* The answers and bounds that the C library does not give directly. */
#pragma once

#include "tests/accuracy/formats.h"

#include <limits.h>

/* One element's operands. A geometric function sees the whole vectors too. */
typedef struct {
    Real x, y, z;
    int n, lane;
    Real xs[4], ys[4];
} Case;

static int length; /* of the vectors being swept */
static bool relaxed, finite_only, exact_roots, flushes;

#define ANY INFINITY
#define ULPS(bound, half_bound) (is_half ? (half_bound) : (bound))
#define RELAXED(relaxed_bound, ...) (relaxed ? (relaxed_bound) : ULPS(__VA_ARGS__))
#define ABSOLUTE(error) ((error) / ulp(answer))

static bool within(Real x, int exponent)
{
    return fabsl(x) >= scalbnl(1, -exponent) && fabsl(x) <= scalbnl(1, exponent);
}

/* Rounding to long double first would spoil a double that has to be rounded correctly. */
static Real quotient(Real x, Real y)
{
    return is_double ? (double)x / (double)y : x / y;
}

static Real divide_bound(void)
{
    return is_double || (exact_roots && is_float) ? 0 : ULPS(2.5, 1);
}

static Real positive_power(Real x, Real y)
{
    if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
        return NAN;
    return powl(fabsl(x), y);
}

static Real nth_root(Real x, int n)
{
    if (!n || (x < 0 && n % 2 == 0))
        return NAN;
    Real root = powl(fabsl(x), 1.0L / n);
    if (isfinite(root) && root) /* makes up for the rounding of 1 / n */
        root += root * logl(root) * fmal(-(Real)n, 1.0L / n, 1);
    return n % 2 ? copysignl(root, x) : root;
}

/* Relaxed math may take exp2(y * log2(x)), where the logarithm may be off by 2^-21. */
static Real derived_power_bound(Real x, Real y)
{
    return (x == 0 && y == 0) || fabsl(y) > 0x1p16 ? ANY : 8192 + 8 * fabsl(y);
}

/* It may also take sin(x) / cos(x), where both may be off by 2^-11. */
static Real derived_tangent_error(Real x)
{
    Real least_cosine = fabsl(cosl(x)) - 0x1p-11;
    if (fabsl(x) > M_PIl || least_cosine <= 0)
        return ANY;
    return (fabsl(sinl(x)) + 0x1p-11) / least_cosine - fabsl(tanl(x));
}

static Real sine_pi(Real x)
{
    Real whole = rintl(x), sine = sinl(M_PIl * (x - whole));
    return sine == 0 ? copysignl(0, x) : fmodl(whole, 2) ? -sine : sine;
}

static Real cosine_pi(Real x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static Real gamma_sign(Real x)
{
    return x > 0 ? 1 : x == floorl(x) ? 0 : fmodl(floorl(x), 2) ? -1 : 1;
}

static Real fraction(Real x)
{
    if (isnan(x) || isinf(x) || x == 0)
        return isnan(x) ? x : copysignl(0, x);
    return fminl((double)x - floor(x), 1 - ulp(1));
}

/* The low seven bits of the nearest whole quotient, with its sign. */
static Real low_quotient(Real x, Real y)
{
    Real low = fmodl(x, 128 * y);
    return isnan(remainderl(x, y)) ? 0 : fmodl(rintl((low - remainderl(low, y)) / y), 128);
}

static Real next_after(Real x, Real y)
{
    if (isnan(x) || isnan(y) || x == y)
        return isnan(x) ? x : y;
    return x == 0 ? copysignl(from_bits(1), y)
                  : from_bits(to_bits(x) + ((x < y) == (x > 0) ? 1 : -1));
}

static Real smooth_step(Real low, Real high, Real x)
{
    Real t = fminl(fmaxl((x - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

static Real dot(const Real *xs, const Real *ys)
{
    Real sum = 0;
    for (int i = 0; i < length; i++)
        sum += xs[i] * ys[i];
    return sum;
}

static Real cross(const Case *c)
{
    int next = (c->lane + 1) % 3, last = (c->lane + 2) % 3;
    return c->lane == 3 ? 0 : c->xs[next] * c->ys[last] - c->xs[last] * c->ys[next];
}

/* What a sum of products may be off by, unless one of them overflows. */
static Real product_error(const Case *c, int operations)
{
    Real largest = 0;
    for (int i = 0; i < length; i++)
        largest = fmaxl(largest, fmaxl(fabsl(c->xs[i]), fabsl(c->ys[i])));
    if (!(length * largest * largest < overflow()))
        return ANY;
    return fmaxl(largest * largest, smallest_normal()) * operations * spacing(1);
}

static Real distance(const Case *c)
{
    Real differences[4];
    for (int i = 0; i < length; i++)
        differences[i] = c->xs[i] - c->ys[i];
    return sqrtl(dot(differences, differences));
}

static Real normalized(const Case *c)
{
    Real size = sqrtl(dot(c->xs, c->xs)), xs[4] = {0};
    if (!isinf(size))
        return size == 0 ? c->x : c->x / size;
    for (int i = 0; i < length; i++)
        xs[i] = copysignl(!!isinf(c->xs[i]), c->xs[i]);
    return xs[c->lane] / sqrtl(dot(xs, xs));
}
