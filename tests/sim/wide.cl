/* Operations that Gen9 does on 64-bit types or with math macros. All have exact results. */

// launch: doubles global=512 double[512]:edges double[512]:edges ulong[512]:edges double[3072]
kernel void doubles(global double *a, global double *b, global ulong *n, global double *out)
{
    size_t i = get_global_id(0);
    out += 6 * i;
    out[0] = a[i] / b[i];
    out[1] = sqrt(a[i]);
    out[2] = fma(a[i], b[i], a[i]);
    out[3] = (float)a[i];
    out[4] = n[i];
    out[5] = (float)n[i];
}

// launch: floats global=512 float[512]:edges float[512]:edges float2[512]
kernel void floats(global float *a, global float *b, global float2 *out)
{
    size_t i = get_global_id(0);
    out[i] = (float2)(a[i] / b[i], sqrt(a[i]));
}

// launch: qwords global=256 ulong[256]:edges ulong[256]:edges ulong8[256]
kernel void qwords(global ulong *as, global ulong *bs, global ulong8 *out)
{
    size_t i = get_global_id(0);
    ulong a = as[i], b = bs[i];
    out[i] = (ulong8)(a * b, a >> b, (long)a >> b, a << b, min(a, b), max((long)a, (long)b),
                      add_sat(a, b), a / (b | 1));
}
