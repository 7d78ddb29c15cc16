// Loops and branches that neighbouring work-items take differently.
#pragma OPENCL FP_CONTRACT OFF

// launch: mandelbrot global=32,16 local=16,4 int[512] float:0.078125 int:64
kernel void mandelbrot(global int *out, float step, int limit)
{
    float cx = get_global_id(0) * step - 2, cy = get_global_id(1) * step, x = 0, y = 0;
    int n = 0;
    for (; n < limit && fma(x, x, y * y) < 4; n++) {
        float next = fma(x, x, fma(-y, y, cx));
        y = fma(2 * x, y, cy), x = next;
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = n;
}

// launch: collatz global=256 local=64 uint[256]:random(1,5000)
kernel void collatz(global uint *data)
{
    uint steps = 0;
    for (uint n = data[get_global_id(0)]; n != 1; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    data[get_global_id(0)] = steps;
}

// launch: euclid global=256 local=64 uint[256]:random uint[256]:random
kernel void euclid(global uint *as, global const uint *bs)
{
    uint a = as[get_global_id(0)], b = bs[get_global_id(0)];
    while (b) {
        uint rest = a % b;
        a = b, b = rest;
    }
    as[get_global_id(0)] = a;
}

// launch: interpret global=128 local=64 uchar[4096]:random(0,40) int[128]:random(1,99) int:32
kernel void interpret(global const uchar *programs, global uint *data, int length)
{
    global const uchar *program = programs + get_global_id(0) * length;
    uint a = data[get_global_id(0)], b = 1;
    for (int at = 0; at < length && program[at] != 40; at++) {
        uint operand = program[at] >> 3;
        switch (program[at] & 7) {
        case 0: a += b; break;
        case 1: a *= 2 * operand + 3; break;
        case 2: b ^= a >> operand; break;
        case 3: at += a & 1; break;
        case 4: b = max(a, b) - operand; break;
        case 5: a = a << 1 | (b & 1); break;
        default: b += operand;
        }
    }
    data[get_global_id(0)] = a + b;
}

// launch: find_text global=1024 local=64 uchar[1032]:random(97,98) uchar[8]:text(abbab) int[1024] \
//     int:5
kernel void find_text(global const uchar *text, constant uchar *word, global int *found, int length)
{
    size_t i = get_global_id(0);
    for (int k = 0; k < length; k++)
        if (text[i + k] != word[k])
            return;
    found[i] = 1;
}
