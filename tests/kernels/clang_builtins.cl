// clang's builtins that are LLVM's rarer intrinsics. The launches state their results.

// launch: rounding float[]:2.5,-2.5,-1e10 long[8] ==3,-3,2,-10000000000,1,2,-1,1
kernel void rounding(global float *x, global long *out)
{
    int exponent;
    float whole;
    out[0] = __builtin_lroundf(x[0]);
    out[1] = __builtin_llroundf(x[1]);
    out[2] = __builtin_lrintf(x[0]);
    out[3] = __builtin_llrintf(x[2]);
    out[4] = __builtin_frexpf(x[0], &exponent) == 0.625f;
    out[5] = exponent;
    out[6] = 2 * __builtin_modff(x[1], &whole);
    out[7] = __builtin_flt_rounds();
}

// launch: half_turns float[]:1.5,9 ==-1,0
kernel void half_turns(global float *x)
{
    float sine, cosine;
    __builtin_sincospif(x[0], &sine, &cosine);
    x[0] = sine;
    x[1] = cosine;
}

static int is_constant(int x)
{
    return __builtin_constant_p(x);
}

struct Annotated {
    __attribute__((annotate("field"))) int field;
};

// launch: questions int[1]:5 long[10]:9 ==1,0,24,-1,5,5,0,0,0,5
kernel void questions(global int *in, global long *out)
{
    char array[32], *inside = array + 8, *volatile unknown = array;
    __attribute__((annotate("variable"))) struct Annotated annotated = {*in};
    out[0] = is_constant(3);
    out[1] = is_constant(*in);
    out[2] = __builtin_object_size(inside, 0);
    out[3] = __builtin_dynamic_object_size(unknown, 0);
    out[4] = __builtin_annotation(*in, "value");
    out[5] = annotated.field;
    out[6] = __builtin_readcyclecounter();
    out[7] = __builtin_readsteadycounter();
    out[8] = (long)__builtin_return_address(0) | (long)__builtin_stack_address() |
             (long)__builtin_dwarf_cfa();
    out[8] |= __builtin_infer_alloc_token(*in);
    __builtin_unwind_init();
    out[9] = __builtin_expect_with_probability(*in, 1, 0.5);
}

// launch: addresses uchar[64]:ramp int:21 int[4] ==16,32,20,21
kernel void addresses(global uchar *bytes, int n, global int *out)
{
    uchar own[32] __attribute__((aligned(4)));
    __builtin_memcpy(own, bytes, 32);
    __builtin_prefetch(own + n);
    __builtin_assume(n > 0);
    out[0] = *__builtin_align_down(bytes + n, 16);
    out[1] = *__builtin_align_up(bytes + n, 16);
    out[2] = *__builtin_align_down(own + n, 4);
    __builtin_nontemporal_store((int)__builtin_nontemporal_load(bytes + n), out + 3);
}

// launch: bits uint[]:0x80000010,7,0xFFFFFFFF uint[10]
// ==27,4,0,0x08000001,0x840,0x10000080,6,1,7,0xFFFFFFFF
kernel void bits(global uint *x, global uint *out)
{
    uint carry;
    out[0] = __builtin_clzg(x[0] << 1 >> 1);
    out[1] = __builtin_ctzg(x[0], 32);
    out[2] = __builtin_parity(x[0]);
    out[3] = __builtin_bitreverse32(x[0]);
    out[4] = __builtin_rotateleft32(x[0], x[1]);
    out[5] = __builtin_bswap32(x[0]);
    out[6] = __builtin_addc(x[2], x[1], 0, &carry);
    out[7] = carry;
    out[8] = __builtin_reduce_min(vload3(0, x));
    out[9] = __builtin_elementwise_add_sat(x[0], x[0]);
}
