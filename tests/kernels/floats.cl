// Float arithmetic and conversions whose results OpenCL fixes to the bit.
// options: -cl-fp32-correctly-rounded-divide-sqrt
#include "each.h"

#pragma OPENCL FP_CONTRACT OFF

// launch: arithmetic global=128 float[128]:edges float[128]:edges float[128]:edges float[4096]
kernel void arithmetic(global float *as, global float *bs, global float *cs, global float *out)
{
    FOR_EACH (i) {
        float a = as[i], b = bs[i], c = cs[i];
        uint row = 0;
        PUT(a + b);
        PUT(a - b);
        PUT(a * b);
        PUT(a * b + c);
        PUT(fma(a, b, c));
        PUT(fma(-a, fabs(b), -fabs(c)));
        PUT(a / b);
        PUT(a / 3);
        PUT(sqrt(a));
        PUT(1 / sqrt(a));
        PUT(0.0f - a);
        PUT(a < 0 ? -a : a);
        PUT(copysign(a, isnan(b) ? 1 : b));
        PUT(floor(a));
        PUT(ceil(a));
        PUT(trunc(a));
        PUT(rint(a));
        PUT(round(a));
        PUT(a - floor(a));
        PUT(a + b * (c > 0 ? 1.0f : 0.0f));
        // Adding zero hides which of two zeroes was chosen, which is left open.
        PUT(fmin(a, b) + 0.0f);
        PUT(fmax(a, b) + 0.0f);
        PUT(fmin(fmax(a, 0.0f), 1.0f) + 0.0f);
        PUT(fmax(fmin(a, 1.0f), 0.0f) + 0.0f);
        PUT(a < b ? a : b);
        PUT(nextafter(a, b));
    }
}

// launch: comparisons global=64 float[64]:nan,-inf,-1,-0.0,0,1e-40,1,inf \
//     float[64]:0,nan,inf,1,-0.0,1e-40,-1,-inf,2 uchar[1280]
kernel void comparisons(global float *as, global float *bs, global uchar *out)
{
    FOR_EACH (i) {
        float a = as[i], b = bs[i];
        uint row = 0;
        PUT(a == b);
        PUT(a != b);
        PUT(a < b);
        PUT(a <= b);
        PUT(!(a > b));
        PUT(!(a >= b));
        PUT(islessgreater(a, b));
        PUT(!islessgreater(a, b));
        PUT(isordered(a, b));
        PUT(isunordered(a, b));
        PUT(isnan(a) | isinf(a) << 1 | isfinite(a) << 2 | isnormal(a) << 3 | signbit(a) << 4);
        PUT(-a > fabs(b) ? 3 : 4);
    }
}

#define ROUNDINGS(convert, x) \
    PUT(convert##_rte(x)); PUT(convert##_rtz(x)); PUT(convert##_rtp(x)); PUT(convert##_rtn(x));
#define TO_EVERY_TYPE(x) \
    PUT(convert_char_sat(x)); PUT(convert_uchar_sat(x)); PUT(convert_short_sat(x)); \
    PUT(convert_ushort_sat(x)); PUT(convert_int_sat(x)); PUT(convert_uint_sat(x)); \
    PUT(convert_long_sat(x)); PUT(convert_ulong_sat(x));

// launch: to_integer global=64 float[64]:edges long[64]:edges long[4096]
kernel void to_integer(global float *as, global long *bs, global long *out)
{
    FOR_EACH (i) {
        float a = isnan(as[i]) ? 0 : as[i]; // PoCL does not turn NaN into 0; see stated.cl
        uint row = 0;
        ROUNDINGS(convert_char_sat, a)
        ROUNDINGS(convert_ushort_sat, a)
        ROUNDINGS(convert_int_sat, a)
        ROUNDINGS(convert_uint_sat, a)
        ROUNDINGS(convert_long_sat, a)
        ROUNDINGS(convert_ulong_sat, a)
        TO_EVERY_TYPE(bs[i])
        TO_EVERY_TYPE((ulong)bs[i])
        TO_EVERY_TYPE((short)bs[i])
        PUT(fabs(a) < 0x1p62f ? (long)a : 1);
        PUT(fabs(a) < 100 ? (char)a : 1);
    }
}

// launch: to_float global=64 long[64]:edges int[64]:edges float[2048]
kernel void to_float(global long *as, global int *bs, global float *out)
{
    FOR_EACH (i) {
        uint row = 0;
        ROUNDINGS(convert_float, as[i])
        ROUNDINGS(convert_float, (ulong)as[i])
        ROUNDINGS(convert_float, bs[i])
        ROUNDINGS(convert_float, (uint)bs[i])
        PUT((char)bs[i]);
        PUT((ushort)bs[i]);
        PUT(bs[i] > 0);
        PUT(-(bs[i] < 9));
    }
}

// launch: halves global=64 float[64]:random(-70000,70000) ushort[192]:random ushort[512] \
//     float[256]
// launch: halves global=64 float[64]:random(-1e-4,1e-4) ushort[192]:edges ushort[512] float[256]
kernel void halves(global float *as, global half *hs, global half *stored, global float4 *out)
{
    FOR_EACH (i) {
        vstore_half(as[i], i, stored);
        vstore_half_rtz(as[i], 64 + i, stored);
        vstore_half_rtp(as[i], 128 + i, stored);
        vstore_half_rtn(as[i], 192 + i, stored);
        vstore_half3((float3)(as[i], -as[i], as[i] * 0.125f), i, stored + 256);
        out[i] = (float4)(vload_half(i, hs), vload_half3(i, hs));
    }
}
