// launch: histogram global=16 local=8 uint[256] uchar[16384]:random uint:8
kernel void histogram(global uint *counts, global uchar *in, uint blocks)
{
    for (uint i = 0; i < blocks * 128; i++)
        atomic_inc(counts + in[get_global_id(0) * blocks * 128 + i]);
}
