/* The error and gamma functions. */
#pragma once

#include "exponential.h"
#include "logarithm.h"
#include "trigonometric.h"

/* erfc(x) e^(x^2) (x + 3) in (x - 3) / (x + 3), from 0 to where erfc vanishes. */
TERMS(erfc_terms,
      (0x1.12f21ep0, -0x1.c44c48p-1, 0x1.2e3258p-1, -0x1.3deaa4p-2, 0x1.e99e08p-4, -0x1.b7d1f4p-6,
       -0x1.49878ep-10, 0x1.93a498p-9, -0x1.c7dbd2p-12, -0x1.372aep-12),
      (0x1.12f21ddd9f5e2p0, -0x1.c44c471baa377p-1, 0x1.2e326945de22p-1, -0x1.3deb21415dbcdp-2,
       0x1.e995f11b2218ap-4, -0x1.b78993d69673dp-6, -0x1.3dd3e73c837b4p-10, 0x1.8dae3a0043043p-9,
       -0x1.1f78de3933a35p-11, -0x1.2238eeb37df18p-12, 0x1.c324b35b54888p-14, 0x1.fdf9958332eb3p-16,
       -0x1.2513eb6562157p-16, -0x1.3e66969bf6da8p-18, 0x1.72af4645c812ap-19, 0x1.0956981325ccdp-20,
       -0x1.b1c3a55c441fbp-22, -0x1.d6c665ad5f469p-23, 0x1.7d5571454e983p-25, 0x1.4f5545cdf2ff6p-25,
       -0x1.fd19425c575d1p-30, -0x1.dd0c38cb30355p-29));

HELPER real positive_erfc(real x)
{
    const real highest = BY_TYPE(10.5f, 27.5f);
    x = x > highest ? highest : x;
    real inverse = reciprocal(x + 3), scaled = POLYNOMIAL(erfc_terms, (x - 3) * inverse) * inverse;
    return fma(scaled, fma(-x, x, x * x), scaled) * shifted_exp(-x * x, 0);
}

OVERLOAD real erfc(real x)
{
    real tail = positive_erfc(fabs(x));
    return x == 0 ? 1 : x < 0 ? 2 - tail : tail;
}

/* erf(x) / x - 1 in x^2, for |x| up to 1. */
TERMS(erf_terms,
      (0x1.06eba2p-3, -0x1.81267p-2, 0x1.ce089p-4, -0x1.b59a8ap-6, 0x1.421a1ap-8, -0x1.26a29ap-11),
      (0x1.06eba8214db68p-3, -0x1.812746b0379a9p-2, 0x1.ce2f21a040746p-4, -0x1.b82ce311f8d19p-6,
       0x1.565bccfae8d3bp-8, -0x1.c02db0b47b993p-11, 0x1.f9a2c9064ff7bp-14, -0x1.f4cb4bbd27243p-17,
       0x1.b98a7a7dfde46p-20, -0x1.5c4baf90eb3ebp-23, 0x1.d902e1e2ce7cdp-27,
       -0x1.b1746ecea350cp-31));

#if !IS_DOUBLE
/* log2(erfc(x)) from 1 to 4, as closely as erf needs it. It goes on falling beyond. */
TERMS(erf_tail_terms,
      (-0x1.02b13ap-11, -0x1.a0445ep0, -0x1.d75fdp-1, -0x1.30a2bap-3, 0x1.0214a2p-5, -0x1.16abc4p-8,
       0x1.19e99cp-12),
      ());
#endif

OVERLOAD real erf(real x)
{
    real size = fabs(x), near_zero = fma(POLYNOMIAL(erf_terms, x * x), x, x);
    real tail = BY_TYPE(gen_exp2(POLYNOMIAL(erf_tail_terms, fmin(size, 4))), positive_erfc(size));
    return size > 1 ? copysign(1 - tail, x) : near_zero;
}

/* (1 / gamma(1 + r) - 1) / r, for |r| up to 0.5. */
TERMS(gamma_terms,
      (0x1.2788dp-1, -0x1.4fcf46p-1, -0x1.5817cep-5, 0x1.5515f4p-3, -0x1.598434p-5, -0x1.3d35e2p-7,
       0x1.d0f198p-8, -0x1.07bc4ep-10),
      (0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa270d7p-5, 0x1.5512320b4400bp-3,
       -0x1.59af103c320b8p-5, -0x1.3b4af2848d9dcp-7, 0x1.d919c52667e1bp-8, -0x1.317112c98218ap-10,
       -0x1.c364fbe26969p-13, 0x1.0c8a778c41893p-13, -0x1.51cf21dc26ac3p-16, -0x1.4faa2f538457ep-20,
       0x1.304caceef9a13p-20, -0x1.b9dcbd12cb5ep-23, 0x1.4bfc2d28b9a04p-28, 0x1.6419b2a38d095p-28));

/* gamma(whole + r) is gamma(1 + r) times these factors, or for a `whole` below 1 divided by them.
 * Each is exact, and the product keeps its rounding errors. */
HELPER real gamma_steps(real product, int whole, real r)
{
    real error = 0;
    for (int i = whole > 0 ? 1 : whole; i < max(whole, 1); i++) {
        real factor = r + i, next = product * factor;
        error = fma(error, factor, fma(product, factor, -next));
        product = next;
    }
    return product + error;
}

OVERLOAD real tgamma(real x)
{
    real nearest = rint(x), r = x - nearest;
    if (!is_ordinary(x) || (x < 0 && r == 0))
        return x >= 0 ? copysign(INFINITY, x) : NAN;
    /* Beyond these the result is infinite, or a zero whose sign alternates. */
    int whole = fmin(fmax(nearest, BY_TYPE(-44, -186) + is_odd(nearest)), BY_TYPE(36, 173));
    real scale = whole ? power_of_two(-2 * WIDTH) : 1; /* keeps the product finite */
    real product = gamma_steps(scale, whole, r), inverse = fma(POLYNOMIAL(gamma_terms, r), r, 1);
    return (whole > 0 ? product : scale) / (inverse * (whole > 0 ? scale : product));
}

/* Stirling's series in 1 / x^2, as far as an x of 12 needs it. */
TERMS(stirling_terms, (1 / 12.0f, -1 / 360.0f),
      (1 / 12.0, -1 / 360.0, 1 / 1260.0, -1 / 1680.0, 1 / 1188.0, -691 / 360360.0));

OVERLOAD real lgamma_r(real x, private int *sign)
{
    real nearest = rint(x), r = x - nearest, size = fabs(x);
    bool is_pole = x <= 0 && r == 0;
    *sign = is_pole ? 0 : x < 0 && is_odd(nearest) != (r < 0) ? -1 : 1;
    if (is_pole || size == INFINITY)
        return INFINITY;
    if (size < 12) {
        real steps = log(fabs(gamma_steps(1, nearest, r)));
        return (nearest > 0 ? steps : -steps) - log1p(POLYNOMIAL(gamma_terms, r) * r);
    }
    const real half_log_of_two_pi = BY_TYPE(0.91893853f, 0.91893853320467274);
    real inverse = reciprocal(fmin(size, 0x1p40f));
    real series =
        fma(POLYNOMIAL(stirling_terms, inverse * inverse), inverse, half_log_of_two_pi - 0.5f);
    real stirling = fma(size - 0.5f, log(size) - 1, series);
    return x < 0 ? -log(size * wide_sine(times_pi(fabs(r))) * (1 / PI)) - stirling : stirling;
}

OVERLOAD real lgamma(real x)
{
    int unused;
    return lgamma_r(x, &unused);
}
