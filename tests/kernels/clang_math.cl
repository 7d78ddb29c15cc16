// With CLANGS_OWN these are clang's builtins, which are LLVM's intrinsics; without, OpenCL's.
#ifdef CLANGS_OWN
#define CALL(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
#define SINE_AND_COSINE(x, sine, cosine) __builtin_sincosf(x, sine, cosine)
#else
#define CALL(name, ...) name(__VA_ARGS__)
#define SINE_AND_COSINE(x, sine, cosine) *sine = sincos(x, cosine)
#endif

// launch: k global=64 ulp=8 float2[64]:edges float2[1280]
// launch: k global=64 ulp=8 float2[64]:random(-1,1) float2[1280]
kernel void k(global float2 *in, global float2 *out)
{
    float2 x = in[get_global_id(0)];
    float sine, cosine;
    out += 20 * get_global_id(0);
    // PoCL's vector forms of these three are wrong beside a large element.
    *out++ = (float2)(CALL(sin, x.x), CALL(sin, x.y));
    *out++ = (float2)(CALL(cos, x.x), CALL(cos, x.y));
    *out++ = (float2)(CALL(tan, x.x), CALL(tan, x.y));
    *out++ = CALL(asin, x);
    *out++ = CALL(acos, x);
    *out++ = CALL(atan, x);
    *out++ = CALL(atan2, x, x.yx);
    *out++ = CALL(sinh, x);
    *out++ = CALL(cosh, x);
    *out++ = CALL(tanh, x);
    *out++ = CALL(exp, x);
    *out++ = CALL(exp2, x);
    *out++ = CALL(exp10, x);
    *out++ = CALL(log, x);
    *out++ = CALL(log2, x);
    *out++ = CALL(log10, x);
    *out++ = CALL(pow, x, x.yx);
    *out++ = CALL(fmod, x, x.yx);
    SINE_AND_COSINE(x.x, &sine, &cosine);
    *out = (float2)(sine, cosine);
}
