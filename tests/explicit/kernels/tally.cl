// launch: tally global=8 local=4 uint[256] uchar[8192]:random uint:32
kernel void tally(global uint *counts, global uchar *in, uint blocks)
{
    for (uint i = 0; i < blocks * 32; i++)
        atomic_inc(counts + in[get_global_id(0) * blocks * 32 + i]);
}
