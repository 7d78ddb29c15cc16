// launch: sgemm global=4,2 local=2,2 abs=1e-4 float[2048]:random float[4096]:random \
//     float[8192]:random uint:64 uint:128 float:0.5 float:2
kernel void sgemm(global float *c, global float *a, global float *b, uint width, uint depth,
                  float alpha, float beta)
{
    for (uint i = 0; i < 256; i++) {
        uint x = get_global_id(0) * 16 + i % 16, y = get_global_id(1) * 16 + i / 16;
        float total = 0;
        for (uint k = 0; k < depth; k++)
            total += a[y * depth + k] * b[k * width + x];
        c[y * width + x] = alpha * total + beta * c[y * width + x];
    }
}
