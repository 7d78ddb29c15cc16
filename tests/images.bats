# Images and samplers. tests/sim/images.cl has every shape and form, and calibrates the simulator too.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# on_each_device COMMAND...
on_each_device() {
    for device in "${DEVICES[@]}"; do
        echo "$device"
        GENPIPE_DEVICE=$device "$@"
    done
}

agrees_at_each_width() {
    genpipe cc --emit-llvm -w "$ROOT/tests/sim/images.cl" -o - | through s2s match >stream
    for options in --simd=8 '--simd=16 --vectors=12' --simd=32; do
        through "emit $options" <stream >k.zebin
        on_gpu "$BUILD/tests/launch" --script "$ROOT/tests/sim/images.cl" k.zebin >actual
        same_output expected actual
    done
    genpipe emit --simd=32 -S <stream >k.s
    check_binary k.zebin k.s
}

@test "every shape of image, read, filtered and written, gives PoCL's results" {
    on_pocl "$BUILD/tests/launch" --options -w "$ROOT/tests/sim/images.cl" >expected
    on_each_device agrees_at_each_width
}

@test "a kernel reads what it wrote, after a fence" {
    cat >k.cl <<'END'
// options: -cl-std=CL3.0
// launch: twice global=16 local=16 image2d(R,SIGNED_INT32,16,1):ramp ==ramp(30,-2)
kernel void twice(read_write image2d_t image)
{
    int x = get_global_id(0);
    write_imagei(image, (int2)(x, 0), 2 * read_imagei(image, (int2)(x, 0)));
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    int4 other = read_imagei(image, (int2)(15 - x, 0));
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    write_imagei(image, (int2)(x, 0), other);
}
END
    on_each_device with_ours "$BUILD/tests/launch" k.cl
    # The simulator has no sampler cache that could be stale.
    genpipe cc -cl-std=CL3.0 -S k.cl -o - | grep -q 'send.smpl.* 0x021FF000'
}

@test "optimised bitcode may choose between images and between samplers" {
    cat >k.cl <<'END'
// launch: either global=4 image2d(R,FLOAT,2,1):1,2 image2d(R,FLOAT,2,1):3,4 \
//     sampler(CLAMP_TO_EDGE,NEAREST) float[4] ==0,0,4,2
constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
kernel void either(image2d_t a, image2d_t b, sampler_t edge, global float *out)
{
    int i = get_global_id(0);
    float2 at = (float2)(5, 0);
    out[i] = (i & 2 ? i & 1 ? read_imagef(a, edge, at) : read_imagef(b, edge, at)
                    : i & 1 ? read_imagef(a, border, at) : read_imagef(b, border, at)).x;
}
END
    cat >k.ll <<'END'
target triple = "spir64"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func SAMPLER @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(IMAGE, SAMPLER, <2 x float>)
define spir_kernel void @either(IMAGE %a, IMAGE %b, SAMPLER %edge, ptr addrspace(1) %out)
    !kernel_arg_base_type !{!"image2d_t", !"image2d_t", !"sampler_t", !"float*"}
    !kernel_arg_access_qual !{!"read_only", !"read_only", !"none", !"none"} {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %is_odd = trunc i64 %id to i1
  %is_late = icmp ugt i64 %id, 1
  %border = call spir_func SAMPLER @__translate_sampler_initializer(i32 20)
  br i1 %is_odd, label %odd, label %even
odd:
  br label %read
even:
  br label %read
read:
  %image = phi IMAGE [%a, %odd], [%b, %even]
  %sampler = select i1 %is_late, SAMPLER %edge, SAMPLER %border
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(IMAGE %image, SAMPLER %sampler, <2 x float> <float 5.0, float 0.0>)
  %red = extractelement <4 x float> %texel, i32 0
  %at = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %red, ptr addrspace(1) %at
  ret void
}
END
    sed 's/IMAGE/target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)/g; s/SAMPLER/target("spirv.Sampler")/g' k.ll >typed.ll
    sed 's/IMAGE/ptr addrspace(1)/g; s/SAMPLER/ptr addrspace(2)/g' k.ll >pointers.ll # as older clangs have them
    for file in k.cl typed.ll pointers.ll; do
        genpipe cc $file -o k.zebin
        on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
    done
}

@test "an image or a sampler that the kernel never uses can still be set" {
    cat >k.cl <<'END'
// launch: unused image2d(R,FLOAT,2,1):1 sampler(CLAMP,NEAREST) image1d(R,FLOAT,1) ==7
kernel void unused(image2d_t from, sampler_t sampler, write_only image1d_t to) { write_imagef(to, 0, 7); }
END
    on_each_device with_ours "$BUILD/tests/launch" k.cl
}

@test "with only images, the runtime lays a group out in tiles, and sub-groups still differ" {
    local launches=() shape
    for size in 8 16 32; do
        cat <<END
__attribute__((intel_reqd_sub_group_size($size))) kernel void places$size(write_only image1d_t taken)
{
    write_imagei(taken, $size * get_sub_group_id() + get_sub_group_local_id(), 1);
}
END
        for shape in 8,8,1 16,4,1 8,12,1 4,16,1 12,8,1 6,8,1 5,4,1 4,4,2; do
            launches+=("places$size global=$shape local=$shape image1d(R,SIGNED_INT32,$((${shape//,/*}))) ==1")
        done
    done >k.cl
    on_each_device with_ours "$BUILD/tests/launch" k.cl "${launches[@]}"
}

@test "more than sixteen samplers are refused" {
    {
        echo "kernel void k(image1d_t image, global float4 *out$(printf ', sampler_t s%d' {1..17})) {"
        printf '*out++ = read_imagef(image, s%d, 0);' {1..17}
        echo '}'
    } >k.cl
    run -1 genpipe cc k.cl -o k.zebin
    [[ $output == *'k.cl:1'*': error: a kernel can have at most 16 samplers' ]]
}
