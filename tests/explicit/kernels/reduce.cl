// launch: reduce global=16 local=8 int[2] int[16384]:random(-99999,99999) uint:16
kernel void reduce(global int *out, global int *in, uint blocks)
{
    for (uint i = 0; i < blocks * 64; i++) {
        atomic_add(out, in[get_global_id(0) * blocks * 64 + i]);
        atomic_max(out + 1, in[get_global_id(0) * blocks * 64 + i]);
    }
}
