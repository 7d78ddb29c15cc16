// launch: stencil global=4,2 local=4,1 abs=1e-5 float[4896]:random float[4896]:random uint:136 \
//     uint:16 float:0.25
kernel void stencil(global float *next, global float *now, uint pitch, uint rows, float speed)
{
    for (uint i = 0; i < rows * 32; i++) {
        uint y = get_global_id(1) * rows + 2 + i / 32, x = get_global_id(0) * 32 + 4 + i % 32;
        global float *p = now + y * pitch + x;
        int down = pitch;
        float near = p[-1] + p[1] + p[-down] + p[down];
        float far = p[-2] + p[2] + p[-2 * down] + p[2 * down];
        next[p - now] = 2 * *p - next[p - now] + speed * (near * 4 / 3 - far / 12 - 5 * *p);
    }
}
