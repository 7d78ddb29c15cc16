// Common builtins. Both sides may be off by what OpenCL allows, hence the tolerance.
#include "each.h"

// launch: math global=32 ulp=20 float[32]:random(-20,20) float[32]:random(0.01,9) float[1024]
// launch: math global=8 ulp=20 float[8]:0,-0.0,inf,-inf,nan,1e30,1e-30,-88 \
//     float[8]:0,1,inf,0.5,2,1e30,3,nan float[256]
kernel void math(global float *as, global float *bs, global float *out)
{
    FOR_EACH (i) {
        float a = as[i], b = bs[i], part;
        int exponent;
        uint row = 0;
        PUT(a / b);
        PUT(sqrt(b));
        PUT(rsqrt(b));
        PUT(sin(a));
        PUT(cos(a));
        PUT(atan2(a, b));
        PUT(exp(a));
        PUT(exp2(a));
        PUT(log(b));
        PUT(log2(b));
        PUT(pow(b, a));
        PUT(tanh(a));
        PUT(hypot(a, b));
        PUT(fmod(a, b));
        PUT(ldexp(b, (int)i - 9));
        PUT(modf(a, &part));
        PUT(part);
        PUT(frexp(a, &exponent));
        PUT(isfinite(a) ? exponent : 0);
    }
}

// launch: geometry global=16 abs=1e-4 float4[16]:random(-2,2) float4[16]:random(1,2) float4[128]
kernel void geometry(global float4 *as, global float4 *bs, global float4 *out)
{
    FOR_EACH (i) {
        float4 a = as[i], b = bs[i];
        uint row = 0;
        PUT((float4)(dot(a, b), length(a), distance(a.xyz, b.xyz), dot(a.xy, b.zw)));
        PUT(cross(a, b));
        PUT(normalize(b));
        PUT(mix(a, b, 0.25f));
        PUT(smoothstep(-1.0f, 1.0f, a) + step(b, a) + sign(a));
        PUT(clamp(a, 0.0f, 1.0f));
        PUT(mad(a, b, -a));
        PUT(native_sin(a) + native_divide(a, b) + native_log(b) + native_exp(a));
    }
}

// launch: second_results global=16 local=16 ulp=8 float4[16]:random(-90,90) float4[128] int4[48]
kernel void second_results(global float4 *as, global float4 *out, global int4 *whole)
{
    local float4 shared[16];
    local int2 exponents[16];
    FOR_EACH (i) {
        float4 a = as[i];
        uint row = 2;
        PUT(sincos(a, &out[i]));
        PUT(fract(a.x, (global float *)&out[16 + i]));
        PUT(fract(a, &shared[i]));
        PUT(shared[i]);
        PUT(frexp(a, &whole[i]));
        PUT(remquo(a.lo, 3 + fabs(a.hi), &exponents[i]).xyxy);
        whole[16 + i] = exponents[i].xyxy;
        lgamma_r(a, &whole[32 + i]);
    }
}
