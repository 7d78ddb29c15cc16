// Functions that are not inlined.
// launch: scalars global=64 int[64]:edges float[64]:random long[256]
// launch: divergent global=64 local=32 int[64]:random(0,40) int[64]
// launch: memory global=64 local=32 int[64]:random(0,99) int[64] int:5
// launch: crowded global=64 uint[1024]:random uint[64]

#define CALLED __attribute__((noinline))
#define ITEM get_global_id(0)

CALLED long mixed(char a, ushort b, long c, float d, bool e)
{
    return e ? a * c + b : (long)(d * 1000) - c;
}
CALLED int3 rotated(int3 v)
{
    return v.yzx + (int)ITEM;
}
CALLED void nothing(void)
{
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

kernel void scalars(global int *in, global float *reals, global long *out)
{
    int x = in[ITEM];
    bool is_odd = x & 1;
    out += 4 * ITEM;
    out[0] = mixed(x, x >> 3, x, reals[ITEM], is_odd);
    nothing();
    out[1] = mixed(3, 4, out[0] % 1000, 0.5f, !is_odd);
    int3 v = rotated(rotated((int3)(x >> 1, 2, 3)));
    out[2] = is_odd ? v.x : v.y;
    out[3] = v.z;
}

CALLED int steps(int n)
{
    int count = 0;
    for (; n > 1; count++) {
        if (count == 30)
            return -n;
        n = n & 1 ? 3 * n + 1 : n / 2;
    }
    return count;
}

CALLED int both(int n, int uniform)
{
    return n % 3 ? steps(n) + uniform * get_local_size(0) : steps(n + 1) * steps(n + 2);
}

/* Lanes wait in the caller while others are two calls deep, and a barrier follows. */
kernel void divergent(global int *in, global int *out)
{
    local int shared[32];
    int x = in[ITEM], sum = 0, uniform = in[get_group_id(0)] * 7;
    for (int i = 0; i < x % 4; i++)
        sum += x > 20 ? both(x + i, uniform) : i;
    if (get_local_id(0) < 8)
        sum -= steps(x);
    shared[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ITEM] = both(shared[31 - get_local_id(0)] & 63, 1) + uniform + x;
}

typedef struct {
    int values[6];
    char tag;
} Record;

CALLED int pick(const int *from, int index)
{
    int own[8];
    for (int i = 0; i < 8; i++)
        own[(i + index) & 7] = from[i % 6] + i;
    return own[from[0] & 7];
}

CALLED Record changed(Record record, global int *in, local int *shared)
{
    record.values[in[ITEM] % 6] += *shared;
    record.tag = pick(record.values, in[ITEM]);
    in[ITEM]++;
    return record;
}

kernel void memory(global int *in, global int *out, int n)
{
    local int shared[32];
    Record first = {{1, 2, 3, n, in[ITEM], 6}, 0};
    shared[get_local_id(0)] = in[ITEM];
    Record second = changed(first, in, shared + get_local_id(0));
    out[ITEM] = pick(first.values, n) + 100 * pick(second.values, second.tag) + in[ITEM];
}

#define CHURN(state)                                                                               \
    for (int i = 0; i < 3; i++)                                                                    \
        state = rotate(state, (uint16)7) * 3 + state.sfedcba9876543210;
CALLED uint churned(uint seed)
{
    uint16 state = seed + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    CHURN(state)
    return state.s0 ^ state.s5 ^ state.sa ^ state.sf;
}

/* Both have more live values than a small register file holds. */
kernel void crowded(global uint16 *in, global uint *out)
{
    uint16 state = in[ITEM];
    CHURN(state)
    state += churned(state.s3);
    CHURN(state)
    out[ITEM] = churned(state.s0 + state.s7) + state.s1 + state.sc;
}
