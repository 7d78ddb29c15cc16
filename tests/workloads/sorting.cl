// Comparisons and exchanges.

// launch: bitonic global=256 local=128 uint[512]:random local[1024]
kernel void bitonic(global uint *data, local uint *keys)
{
    uint own = get_local_id(0), size = get_local_size(0);
    data += 2 * size * get_group_id(0);
    keys[own] = data[own], keys[own + size] = data[own + size];
    for (uint run = 1; run <= size; run *= 2)
        for (uint distance = run; distance; distance /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint i = 2 * own - (own & (distance - 1)), a = keys[i], b = keys[i + distance];
            if ((a > b) == !(own & run))
                keys[i] = b, keys[i + distance] = a;
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[own] = keys[own], data[own + size] = keys[own + size];
}

// launch: rank global=128 local=64 int[128]:random(0,99) int[128] int:128
kernel void rank(global const int *in, global int *out, int n)
{
    int i = get_global_id(0), key = in[i], place = 0;
    for (int j = 0; j < n; j++)
        place += in[j] < key || (in[j] == key && j < i);
    out[place] = key;
}

#define LENGTH 12

// launch: insertion global=128 local=64 float[1536]:random
kernel void insertion(global float *data)
{
    float sorted[LENGTH];
    size_t i = get_global_id(0), stride = get_global_size(0);
    for (int n = 0; n < LENGTH; n++) {
        float key = data[n * stride + i];
        int j = n;
        for (; j > 0 && sorted[j - 1] > key; j--)
            sorted[j] = sorted[j - 1];
        sorted[j] = key;
    }
    for (int n = 0; n < LENGTH; n++)
        data[n * stride + i] = sorted[n];
}

// launch: search global=512 local=64 int[1000]:ramp(0,7) int[512]:random(-5,7100) int[512] int:1000
kernel void search(global const int *sorted, global const int *keys, global int *places, int n)
{
    int key = keys[get_global_id(0)], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[get_global_id(0)] = low;
}
