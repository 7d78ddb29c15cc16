// Dense and sparse products.

// define: MATRICES float[2048]:random float[2048]:random float[1024] int:32 int:64 abs=1e-4
// launch: naive global=32,32 local=16,8 $MATRICES
kernel void naive(global const float *a, global const float *b, global float *c, int n, int depth)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[row * depth + k] * b[k * n + column];
    c[row * n + column] = sum;
}

#define TILE 16

// launch: tiled global=32,32 local=16,16 $MATRICES
kernel void tiled(global const float *a, global const float *b, global float *c, int n, int depth)
{
    local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < depth; start += TILE) {
        left[y][x] = a[row * depth + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

// launch: blocked global=16,8 local=16,4 float[1024]:random float[2048]:random float[2048] \
//     int:64 int:32 abs=1e-4
kernel void blocked(global const float4 *a, global const float4 *b, global float4 *c, int n,
                    int depth)
{
    int column = get_global_id(0), row = 4 * get_global_id(1);
    float4 sums[4] = {0};
    n /= 4, depth /= 4;
    for (int k = 0; k < depth; k++) {
        global const float4 *from = b + 4 * k * n + column;
        float4 b0 = from[0], b1 = from[n], b2 = from[2 * n], b3 = from[3 * n];
        for (int r = 0; r < 4; r++) {
            float4 v = a[(row + r) * depth + k];
            sums[r] += v.x * b0 + v.y * b1 + v.z * b2 + v.w * b3;
        }
    }
    for (int r = 0; r < 4; r++)
        c[(row + r) * n + column] = sums[r];
}

// launch: quantised global=128 local=64 char[16384]:random char[128]:random char[128] \
//     int:128 int:10
kernel void quantised(global const char *weights, global const char *in, global char *out, int n,
                      int shift)
{
    int row = get_global_id(0), sum = 0;
    for (int k = 0; k < n; k += 4) {
        int4 terms =
            convert_int4(vload4(0, weights + row * n + k)) * convert_int4(vload4(0, in + k));
        sum += terms.x + terms.y + terms.z + terms.w;
    }
    out[row] = convert_char_sat(sum >> shift);
}

// launch: sparse global=256 local=64 int[256]:random(0,4000) int[256]:random(2,24) \
//     int[4096]:random(0,511) float[4096]:random float[512]:random float[256] abs=1e-5
kernel void sparse(global const int *starts, global const int *lengths, global const int *columns,
                   global const float *values, global const float *x, global float *y)
{
    int row = get_global_id(0), end = starts[row] + lengths[row];
    float sum = 0;
    for (int k = starts[row]; k < end; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
