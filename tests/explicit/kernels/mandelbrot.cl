// launch: mandelbrot global=4,24 local=4,1 int[1536] int:64 int:200 float:0.04
kernel void mandelbrot(global int *out, int width, int limit, float scale)
{
    int row = get_global_id(1);
    for (int column = get_global_id(0) * 16; column < get_global_id(0) * 16 + 16; column++) {
        float cx = fma(column, scale, -2), cy = fma(row, scale, -0.125f), x = 0, y = 0;
        int steps = 0;
        for (; steps < limit && fma(x, x, y * y) < 4; steps++) {
            float next = fma(x, x, fma(-y, y, cx));
            y = fma(x + x, y, cy);
            x = next;
        }
        out[row * width + column] = steps;
    }
}
