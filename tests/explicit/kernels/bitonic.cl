// launch: bitonic global=8 local=4 uint[2048]:random
kernel void bitonic(global uint *data)
{
    global uint *keys = data + get_global_id(0) * 256;
    for (int i = 1; i < 256; i++) {
        uint key = keys[i], at = i;
        for (; at && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}
