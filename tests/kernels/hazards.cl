/* Each kernel meets the conditions of some hardware workarounds. */

kernel void reads_only(global int *out) {}

kernel void writes(global int *out, int value)
{
    out[get_global_id(0)] = value;
}

kernel void updates(global int *counter)
{
    atomic_inc(counter + get_global_id(0));
}

kernel void shares(global int *out)
{
    local int shared[64];
    shared[get_local_id(0)] = out[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = shared[63 - get_local_id(0)];
}

/* A uniform load, a uniform branch and a divergent one. */
kernel void branches(global int *out, global int *in, int n)
{
    if (out[get_global_id(0)] > 0)
        for (int i = 0; i < n; i++)
            out[get_global_id(0)] ^= in[i];
}

kernel void multiplies(global int *out, global short *in)
{
    int i = get_global_id(0);
    out[i] = (out[i + 1] - -out[i + 2]) * in[i] * -out[i + 3];
}

kernel void indexes(global int *out)
{
    int values[40];
    for (int i = 0; i < 40; i++)
        values[i] = out[i];
    out[get_global_id(0)] = values[out[get_global_id(0)]];
}

/* The lanes' addresses lie in two buffers, and each lane has its own. */
// launch: gathers global=48 local=48 int[48] int[48]:ramp int[48]:ramp(100,1) int[48]:random(0,1)
kernel void gathers(global int *out, global int *first, global int *second, global int *which)
{
    size_t i = get_global_id(0);
    out[i] = (which[i] ? first : second)[i];
}
