// Something for every stage: a struct copy is a memcpy, and a zeroed array a memset.
typedef struct {
    int values[60];
} Block;

static int twice(int x)
{
    return 2 * x;
}

// launch: pipe_demo global=2 int[120]:ramp int[120] ==ramp float[2]:3 ==10,19 long[2] ==0,3
kernel void pipe_demo(global Block *from, global Block *to, global float *reals, global long *out)
{
    size_t i = get_global_id(0);
    int counts[7] = {0};
    to[i] = from[i];
    for (int k = 0; k <= i; k++)
        counts[from->values[k]] += twice(k) + k;
    reals[i] = reals[i] * (3 + counts[i]) + 1;
    out[i] = counts[i] / (out[i] + 1);
    if (i == 1)
        printf("%s %d\n", "last", to[i].values[59]);
}
