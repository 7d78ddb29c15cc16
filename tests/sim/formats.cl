/* Copies between images and buffers, for tests/sim-images.bats to run on each format. */
#define COPIES(suffix, T)                                                                          \
    kernel void load_##suffix(read_only image2d_t image, sampler_t sampler, global T##4 * out)     \
    {                                                                                              \
        int i = get_global_id(0);                                                                  \
        out[i] = read_image##suffix(image, sampler, (int2)(i % 9, i / 9));                         \
    }                                                                                              \
                                                                                                   \
    kernel void store_##suffix(write_only image2d_t image, global T##4 * in)                       \
    {                                                                                              \
        int i = get_global_id(0);                                                                  \
        write_image##suffix(image, (int2)(i % 8, i / 8), in[i]);                                   \
    }

COPIES(f, float)
COPIES(i, int)
COPIES(ui, uint)

kernel void corner(read_only image3d_t image, int4 place, global uint *out)
{
    *out = read_imageui(image, place).x;
}

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void layers(read_only image1d_array_t image, sampler_t sampler, global float *layers,
                   global half *out)
{
    int i = get_global_id(0);
    out[i] = read_imageh(image, sampler, (float2)(0.5f, layers[i])).x;
}
#endif

#if __OPENCL_C_VERSION__ >= 200
kernel void twice(read_write image2d_t image)
{
    for (int i = 0; i < 2; i++) {
        write_imagei(image, (int2)0, read_imagei(image, (int2)0) * 3);
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    }
}
#endif
