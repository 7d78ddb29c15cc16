/* Doubles, and the 64-bit integer instructions that come with them. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

/* Uniform values live in scalar registers, so each kernel is also built to run once per group. */
#ifdef UNIFORM
#define INDEX get_group_id(0)
#else
#define INDEX get_global_id(0)
#endif

// launch: arithmetic global=512 local=32 x=double[512]:edges y=double[512]:edges double[5120]
// launch: arithmetic global=512 local=32 double[512]:random(1,4) double[512]:random(1,2) \
//     double[5120]
// launch: arithmetic global=64 local=2 double[64]:ramp(0x1p-1022,0x1.8p-1073) \
//     double[64]:2,3,0x1p52,6,0x1.8p53 double[640]
kernel void arithmetic(global double *xs, global double *ys, global double *out)
{
    double x = xs[INDEX], y = ys[INDEX];
    out += 10 * INDEX;
    out[0] = x + y;
    out[1] = fabs(y) - x;
    out[2] = -x * y;
    out[3] = fma(x, y, -0.1);
    out[4] = x / y;
    out[5] = sqrt(x);
    out[6] = x / 3 + y / 4;
    out[7] = x < y ? x : 1e300;
    out[8] = copysign(x, y);
    out[9] = fmax(x, 0.5);
}

// launch: rounding global=512 local=32 x double[2560]
// launch: rounding global=64 local=2 double[64]:ramp(-4,0.25) double[320]
kernel void rounding(global double *xs, global double *out)
{
    double x = xs[INDEX];
    out += 5 * INDEX;
    out[0] = floor(x);
    out[1] = ceil(x);
    out[2] = trunc(x);
    out[3] = rint(x);
    out[4] = round(x);
}

// launch: comparisons global=512 local=32 x y int[512]
kernel void comparisons(global double *xs, global double *ys, global int *out)
{
    double x = xs[INDEX], y = ys[INDEX];
    out[INDEX] = (x < y) | (x >= y) << 1 | (x == y) << 2 | (x != y) << 3 | isunordered(x, y) << 4 |
                 isnan(x) << 5 | isinf(x) << 6 | isnormal(x) << 7 | signbit(x) << 8;
}

// launch: conversions global=512 local=32 x long[512]:edges float[512]:edges double[2560] \
//     float[1536] long[2560]
kernel void conversions(global double *xs, global long *ns, global float *fs,
                        global double *doubles, global float *floats, global long *longs)
{
    double x = xs[INDEX];
    long n = ns[INDEX];
    doubles += 5 * INDEX;
    doubles[0] = n;
    doubles[1] = (ulong)n;
    doubles[2] = (uint)n;
    doubles[3] = (char)n;
    doubles[4] = fs[INDEX];
    vstore3((float3)((float)x, n, (ulong)n), INDEX, floats);
    longs += 5 * INDEX;
    longs[0] = fabs(x) < 0x1p31 ? (int)x : 0;
    longs[1] = fabs(x) < 0x1p63 ? (long)x : 0;
    longs[2] = x >= 0 && x < 0x1p64 ? (ulong)x : 0;
    longs[3] = as_long(x) >> n ^ n << as_int(fs[INDEX]);
    longs[4] = (ulong)n >> as_int(fs[INDEX]);
}

/* Each of the first three is just past a tie, which rounding to a float first would lose. */
// launch: to_half double[4]:0x1.002000001p0,0x1.005ffffffp0,-0x1.002000001p0,0x1.002p0 \
//     ushort[4] ==0x3c01,0x3c01,0xbc01,0x3c00
kernel void to_half(global double *xs, global half *out)
{
    vstore_half4(vload4(0, xs), 0, out);
}

// launch: library global=64 local=32 ulp=16 double[64]:random(0.1,30) double[384]
kernel void library(global double *xs, global double *out)
{
    double x = xs[INDEX];
    out += 6 * INDEX;
    out[0] = exp(x);
    out[1] = log(x);
    out[2] = sin(x);
    out[3] = pow(x, 1.7);
    out[4] = atan(x);
    out[5] = fmod(x, 0.7);
}

/* Many doubles rotate through a loop that lanes leave at different times. */
// launch: carried global=64 local=32 double16[64]:random(-2,2) int[64]:random(0,9) double:1.25 \
//     double16[64]
kernel void carried(global double16 *vectors, global int *counts, double scale,
                    global double16 *out)
{
    double16 v = vectors[INDEX];
    for (int i = 0; i < counts[INDEX]; i++) {
        v = v.s123456789abcdef0;
        if (v.s0 > v.s5)
            v.s37 = v.s73 * scale + (double)i;
    }
    out[INDEX] = v;
}
