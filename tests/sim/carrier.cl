/* IGC's binary of this kernel carries the assembly of tests/sim.bats. It gives that code SIMD8
 * threads, a buffer as surface 0, a barrier, and 1 KiB each of local memory and of scratch space.
 */
__attribute__((intel_reqd_sub_group_size(8))) kernel void carrier(global uint *data)
{
    local volatile uint shared[256];
    volatile uint own[8];
    uint i = get_local_id(0);
    for (uint j = 0; j < 8; j++)
        own[j] = j + 1;
    shared[i] = own[data[i] % 8];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = shared[get_local_size(0) - 1 - i];
}
