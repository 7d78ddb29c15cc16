// The builtins on half that move or test values, or store through pointers. `make accuracy` has the
// arithmetic ones.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define PUT(x) out[row++ * get_global_size(0) + i] = as_ushort4(x)
#define COMPARE(name) PUT(name(a, b)); PUT((short4)(name(a.x, b.x), name(a.yzw, b.wzy)));
#define CLASSIFY(name) PUT(name(a)); PUT((short4)(name(a.x), name(b.x), name(b.zw)));

// launch: tests global=64 \
//     ushort4[64]:0,0x8000,1,0x3ff,0x400,0x3c00,0xbc00,0x7bff,0x7c00,0xfc00,0x7e00 \
//     ushort4[64]:0x3c00,0,0xfe00,0x7c00,0x83ff,0x8000,0xfc00 ushort4[64]:edges ushort4[2560]
kernel void tests(global half4 *as, global half4 *bs, global ushort4 *cs, global ushort4 *out)
{
    uint i = get_global_id(0), row = 0;
    half4 a = as[i], b = bs[i];
    ushort4 c = cs[i];
    COMPARE(isequal)
    COMPARE(isnotequal)
    COMPARE(isgreater)
    COMPARE(isgreaterequal)
    COMPARE(isless)
    COMPARE(islessequal)
    COMPARE(islessgreater)
    COMPARE(isordered)
    COMPARE(isunordered)
    CLASSIFY(isnan)
    CLASSIFY(isinf) CLASSIFY(isfinite) CLASSIFY(isnormal) CLASSIFY(signbit) PUT(select(a, b, c));
    PUT((half4)(select(a.x, b.x, c.x), select(a.y, b.y, (short)c.y),
                select(a.hi, b.hi, as_short2(c.hi))));
    PUT(bitselect(a, b, as_half4(c)));
    PUT(shuffle(a.lo, c));
    PUT(shuffle2((half8)(a, b), (half8)(b.wzyx, a.wzyx), c));
}

// launch: accesses global=16 local=16 ushort[300]:random(0,0x7bff) ushort[1024] float[512]
kernel void accesses(global half *in, global half *out, global float *wide)
{
    local half shared[48];
    half own[20];
    uint i = get_global_id(0);
    event_t copied = async_work_group_strided_copy(shared, in + 1, 48, 5, 0);
    wait_group_events(1, &copied);
    prefetch(in, 16);
    vstore16(vload16(i, in + 1), 0, own + 1);
    vstore3(vload3(15 - i, shared), i, out + 1);
    vstore8(vload8(i & 1, own + 1), i, out + 65);
    vstore2(vload2(i, in + 3), i, out + 201);
    vstorea_half3_rtp(vloada_half3(i, in) * 0.3f, i, out + 256);
    vstore_half16_rtn(vload_half16(i, in + 1) * -0.3f, i, out + 321);
    vstore8(vloada_half8(i, in), i, wide);
    copied = async_work_group_copy(out + 600, shared, 47, 0);
    wait_group_events(1, &copied);
}

// launch: second_results global=16 local=16 ushort4[16]:random(0x2000,0x5000) ushort4[64] int4[32]
kernel void second_results(global half4 *in, global half4 *out, global int4 *whole)
{
    local half4 shared[16];
    local int exponents[16];
    uint i = get_global_id(0);
    out[i] = fract(in[i], &out[16 + i]);
    out[32 + i] = modf(-in[i], &shared[i]) - shared[i];
    out[48 + i] = frexp(in[i], &whole[i]) + frexp(in[i].x, &exponents[i]);
    whole[16 + i] = exponents[i];
}
