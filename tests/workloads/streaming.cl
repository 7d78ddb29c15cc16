// Little arithmetic for each byte moved.

// launch: triad global=2048 local=256 float[2048] float[2048]:random float[2048]:random \
//     float:2.5 abs=1e-6
kernel void triad(global float *a, global const float *b, global const float *c, float scale)
{
    size_t i = get_global_id(0);
    a[i] = b[i] + scale * c[i];
}

// launch: strided_axpy global=256 local=64 float4[1500]:random float4[1500]:random float:-0.75 \
//     int:1500 abs=1e-6
kernel void strided_axpy(global float4 *restrict y, global const float4 *restrict x, float a, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] += a * x[i];
}

typedef struct {
    float x, y, z, mass, vx, vy, vz, age;
} Particle;

// launch: advance global=512 local=64 float[4096]:random(1,2) float:0.01 uint:500 abs=1e-6
kernel void advance(global Particle *particles, float step, uint count)
{
    uint i = get_global_id(0);
    if (i >= count)
        return;
    global Particle *p = &particles[i];
    p->vz -= 9.81f * step;
    p->x += p->vx * step;
    p->y += p->vy * step;
    p->z += p->vz * step;
    p->age += step;
}

// launch: luma global=64,16 local=32,4 uchar[3072]:random uchar[1024] int:64
kernel void luma(global const uchar *rgb, global uchar *out, int width)
{
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) >> 8;
}

// launch: permute_axes global=1920 local=64 float[1920]:ramp float[1920] int:12 int:10 int:16
kernel void permute_axes(global const float *in, global float *out, int width, int height,
                         int depth)
{
    int i = get_global_id(0), x = i % width, y = i / width % height, z = i / (width * height);
    out[(y * width + x) * depth + z] = in[i];
}
