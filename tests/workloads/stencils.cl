// Each point from its neighbours.

// launch: jacobi global=64,32 local=16,8 float[2048]:random float[2048] int:64 int:32 abs=1e-6
kernel void jacobi(global const float *in, global float *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}

// launch: heat global=32,8 local=16,4 float[4080]:random float[4080] int:34 int:10 int:12 \
//     float:0.1 abs=1e-5
kernel void heat(global const float *in, global float *out, int width, int height, int depth,
                 float rate)
{
    int plane = width * height, i = plane + (get_global_id(1) + 1) * width + get_global_id(0) + 1;
    float below = in[i - plane], here = in[i];
    for (int z = 1; z < depth - 1; z++, i += plane) {
        float above = in[i + plane];
        float around = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] + below + above;
        out[i] = here + rate * (around - 6 * here);
        below = here, here = above;
    }
}

#define RADIUS 8

// launch: fir global=1024 local=128 float[1040]:random float[17]:random float[1024] local[576] \
//     abs=1e-5
kernel void fir(global const float *in, constant float *taps, global float *out,
                local float *window)
{
    int i = get_global_id(0), own = get_local_id(0), size = get_local_size(0);
    window[own] = in[i];
    if (own < 2 * RADIUS)
        window[own + size] = in[i + size];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += taps[k] * window[own + k];
    out[i] = sum;
}

// launch: life global=64,16 local=16,4 uchar[1024]:random(0,1) uchar[1024] int:64 int:16
kernel void life(global const uchar *in, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            alive += in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    out[y * width + x] = alive == 3 || (alive == 4 && in[y * width + x]);
}
