// launch: nbody global=4 local=4 abs=1e-3 float[512] float[512]:random(0,1) uint:128 float:0.1
kernel void nbody(global float4 *pulls, global float4 *bodies, uint count, float softening)
{
    for (uint i = get_global_id(0) * 32; i < get_global_id(0) * 32 + 32; i++)
        for (uint j = 0; j < count; j++) {
            float3 gap = bodies[j].xyz - bodies[i].xyz;
            pulls[i].xyz += gap * bodies[j].w * pow(dot(gap, gap) + softening, -1.5f);
        }
}
