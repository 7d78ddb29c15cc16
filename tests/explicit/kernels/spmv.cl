// launch: spmv global=16 local=4 abs=1e-5 float[256] uint[256]:ramp(0,24) uint[256]:random(0,24) \
//     uint[6144]:random(0,255) float[6144]:random float[256]:random
kernel void spmv(global float *y, global uint *starts, global uint *lengths, global uint *columns,
                 global float *values, global float *x)
{
    for (uint row = get_global_id(0) * 16; row < get_global_id(0) * 16 + 16; row++)
        for (uint at = starts[row]; at < starts[row] + lengths[row]; at++)
            y[row] += values[at] * x[columns[at]];
}
