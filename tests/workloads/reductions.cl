// Many values to few, through local memory and atomics.

// launch: dot_product global=512 local=128 float[4096]:random float[4096]:random float[4] \
//     local[512] uint:4096 abs=1e-4
kernel void dot_product(global const float *a, global const float *b, global float *sums,
                        local float *partial, uint n)
{
    uint own = get_local_id(0);
    float sum = 0;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        sum += a[i] * b[i];
    partial[own] = sum;
    for (uint half_size = get_local_size(0) / 2; half_size; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < half_size)
            partial[own] += partial[own + half_size];
    }
    if (!own)
        sums[get_group_id(0)] = partial[0];
}

#define GROUP 128

// launch: prefix_sum global=512 local=128 int[512]:random(0,99) int[512]
kernel void prefix_sum(global const int *in, global int *out)
{
    local int sums[GROUP];
    int own = get_local_id(0), sum = sums[own] = in[get_global_id(0)];
    for (int distance = 1; distance < GROUP; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own >= distance)
            sum += sums[own - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[own] = sum;
    }
    out[get_global_id(0)] = sum;
}

// launch: count_bytes global=512 local=256 uint[2048]:random uint[256] uint:2048
kernel void count_bytes(global const uchar4 *in, global uint *bins, uint n)
{
    local uint counts[256];
    counts[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 bytes = in[i];
        atomic_inc(&counts[bytes.x]);
        atomic_inc(&counts[bytes.y]);
        atomic_inc(&counts[bytes.z]);
        atomic_inc(&counts[bytes.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

// launch: nearest global=256 local=64 float[2048]:random float[96]:random int[256] int:256 int:12 \
//     int:8
kernel void nearest(global const float *points, global const float *centres, global int *choices,
                    int n, int centre_count, int dimensions)
{
    int i = get_global_id(0), best = 0;
    float least = INFINITY;
    for (int c = 0; c < centre_count; c++) {
        float sum = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = points[d * n + i] - centres[c * dimensions + d];
            sum += difference * difference;
        }
        if (sum < least)
            least = sum, best = c;
    }
    choices[i] = best;
}
