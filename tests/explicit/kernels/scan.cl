// launch: scan global=16 local=8 uint[4096] uint[4096]:random(0,999)
kernel void scan(global uint *out, global uint *in)
{
    uint total = 0, first = get_group_id(0) * 2048;
    for (uint i = first; i < first + 2048 && get_local_id(0) == 0; i++)
        out[i] = total += in[i];
}
