// devices: dg2
// launch: dpas_gemm global=2,2 local=2,2 abs=1e-4 float[2048] half[8192]:random \
//     half[16384]:random uint:64 uint:16
kernel void dpas_gemm(global float *c, global half *a, global half *b, uint width, uint steps)
{
    for (uint i = 0; i < 512; i++) {
        uint x = get_global_id(0) * 32 + i % 32, y = get_global_id(1) * 16 + i / 32;
        float total = 0;
        for (uint k = 0; k < steps * 16; k++)
            total += vload_half((y / 8 * steps + k / 16) * 128 + y % 8 * 16 + k % 16, a) *
                     vload_half(x / 8 * steps * 128 + k / 2 * 16 + x % 8 * 2 + k % 2, b);
        c[y * width + x] = total;
    }
}
