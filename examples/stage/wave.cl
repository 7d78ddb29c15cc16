kernel void wave(global float *x)
{
    size_t i = get_global_id(0);
    x[i] = sin(x[i]) + cos(x[i]);
}
