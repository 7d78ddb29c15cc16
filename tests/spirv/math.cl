// Kernels whose results show which math options were applied.

kernel void divide(global float *a, global float *b, global float *out)
{
    size_t i = get_global_id(0);
    out[2 * i] = a[i] / b[i];
    out[2 * i + 1] = sqrt(b[i]);
}

kernel void one_statement(float a, float b, global float *out)
{
    *out = a * a + b;
}

kernel void two_statements(float a, float b, global float *out)
{
    float square = a * a;
    *out = square + b;
}

kernel void twice(float a, global float *out)
{
    *out = a * 2;
}
