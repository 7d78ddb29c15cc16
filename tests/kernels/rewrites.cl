// One kernel in which many optional rewrites apply. Its floats are small whole numbers and powers
// of four, so that contraction changes no result.
// options: -cl-unsafe-math-optimizations

// launch: rewritten global=64 rel=1e-6 uint4[64]:edges float4[64]:4,16,-2,0.25,1,3,64 int:3 \
//     uint[512] float[256]
kernel void rewritten(global uint4 *integers, global float4 *reals, int rounds, global uint *out,
                      global float *real_out)
{
    uint i = get_global_id(0);
    uint4 n = integers[i];
    float4 x = reals[i];
    out += 8 * i;
    out[0] = n.x + n.y - n.z;
    out[1] = (n.x & n.y) | (~n.z & n.w);
    out[2] = (n.x & 0xFFFF) * n.y + n.z;
    out[3] = n.x >> n.y;
    out[4] = n.w / 7;
    for (int round = 0; round < rounds; round++)
        out[6] += atomic_add(&out[5], out[4]);

    real_out += 4 * i;
    float product = x.x * x.y;
    real_out[0] = product - x.z;
    real_out[1] = fmin(fmax(x.x + x.w, 0.0f), 1.0f);
    real_out[2] = native_recip(native_sqrt(fabs(x.y)));
    real_out[3] = -x.w;
}
