# SPIR-V as the input of cc, and genpipe link.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # With these, a * a + b is 2^-24 if fused, and 0 if not.
    operands='float:0x1.001p0 float:-0x1.002p0 float[1]:9'
}

# by_ocloc FILE [OPTIONS], by_clang FILE OPTION...: write k.spv.
by_ocloc() {
    ocloc compile -q -device "$(ocloc_device)" -spv_only -file "$1" -options "-w -I $KERNELS ${2:-}" \
        -output k -output_no_suffix
}

by_clang() {
    clang-22 -target spirv64 -w -c "$@" -o k.spv
}

# launch_with OPTIONS LAUNCH...: compiles k.spv, and runs it.
launch_with() {
    # shellcheck disable=SC2086 # they are words
    genpipe cc $1 k.spv -o k.zebin && on_gpu "$BUILD/tests/launch" k.zebin "${@:2}"
}

# refused PATTERN FILE: cc says so in one line, and writes nothing.
refused() {
    run -1 genpipe cc "$2" -o refused.zebin
    [[ ${#lines[@]} -eq 1 && $output =~ error:\ $1 && ! -e refused.zebin ]]
}

@test "ocloc's SPIR-V gives what PoCL makes of the source" {
    for file in work_items.cl atomics.cl library.cl memory.cl vectors.cl; do
        by_ocloc "$KERNELS/$file"
        genpipe cc k.spv -o k.zebin
        binary_agrees $file k.zebin
    done
}

@test "clang's SPIR-V gives what PoCL makes of the source" {
    for file in work_items.cl atomics.cl flow.cl private.cl; do
        by_clang "$KERNELS/$file" -O2
        genpipe cc k.spv -o k.zebin
        binary_agrees $file k.zebin
    done
}

@test "the forms that the translator mishandles give their stated results" {
    local file=$ROOT/tests/spirv/forms.cl
    for producer in by_ocloc 'by_ocloc -cl-opt-disable' 'by_clang -O0' 'by_clang -O2'; do
        read -r producer option <<<"$producer"
        $producer "$file" "$option"
        genpipe cc - -o k.zebin <k.spv
        on_gpu "$BUILD/tests/launch" --script "$file" k.zebin
    done
}

@test "OpenCL C 2.0's variables, generic pointers, atomics and groups survive SPIR-V" {
    local file=$ROOT/tests/spirv/language.cl
    for producer in by_ocloc by_clang; do
        $producer "$file" -cl-std=CL3.0
        genpipe cc k.spv -o k.zebin
        on_gpu "$BUILD/tests/launch" --script "$file" k.zebin
    done
}

@test "integer dot products are taken only in the form that says which side is signed" {
    spirv-as --target-env spv1.4 "$ROOT/tests/spirv/dots.spvasm" -o k.spv
    # (2, -1, 3, 4) and (-2, 5, 7, 1), or with 255 and 254; the sums start near the largest int.
    local six=16,1808,528,0x7fffff10,0x80000610,0x7fffffff
    launch_with '' "dots uint:0x0403ff02 uint:0x010705fe uint:0x7fffff00 uint[12] ==$six"
    echo 'kernel void k(global uchar4 *a, global uint *b) { *b = dot(a[0], a[1]); }' >k.cl
    by_clang k.cl -cl-std=CL3.0 -D__opencl_c_integer_dot_product_input_4x8bit
    refused 'k.spv: an OpDot of integers is invalid' k.spv
}

@test "sub-group functions in SPIR-V keep their required size, and give PoCL's results" {
    by_ocloc "$KERNELS/sub_groups.cl" '-DSIZE=8 -cl-std=CL3.0'
    genpipe cc k.spv -o k.zebin
    [ "$(figure simd exchange_int <k.zebin)" -eq 8 ]
    on_pocl "$BUILD/tests/launch" --options '-w -DSIZE=8' "$KERNELS/sub_groups.cl" >expected
    run_binary sub_groups.cl k.zebin >actual
    same_output expected actual
}

@test "images and samplers in SPIR-V give PoCL's results" {
    local file=$ROOT/tests/sim/images.cl
    on_pocl "$BUILD/tests/launch" --options -w "$file" >expected
    by_ocloc "$file" "$(sed -n 's|^// options:||p' "$file")"
    genpipe cc k.spv -o k.zebin
    on_gpu "$BUILD/tests/launch" --script "$file" k.zebin >actual
    same_output expected actual
}

@test "printf in SPIR-V prints what it does in source" {
    by_ocloc "$KERNELS/printf.cl"
    genpipe cc k.spv -o k.zebin
    run_binary printf.cl k.zebin | diff - "$KERNELS/printf.txt"
}

@test "kernels from SPIR-V have the arguments and sizes of their source" {
    cat >k.cl <<'END'
typedef struct { int a; char b; } Pair;
kernel __attribute__((reqd_work_group_size(8, 2, 1), work_group_size_hint(8, 2, 1)))
void shaped(global const float4 *restrict in, local volatile int *scratch, constant uint *table,
            ushort count, Pair pair) {}
END
    described() {
        genpipe cc "$1" -o k.zebin
        llvm-objcopy-22 --dump-section .ze_info=info k.zebin copy
        sed -n '/user_attributes/,/execution_env/p; /required_work/p; /kernels_misc_info/,$p' info
    }
    by_ocloc k.cl -cl-kernel-arg-info
    described k.cl >expected
    grep -q 'name: scratch' expected
    grep -q 'required_work_group_size: \[8, 2, 1\]' expected
    described k.spv | sed 's/restrict const/const restrict/' | diff - <(sed 's/restrict const/const restrict/' expected)
}

@test "division and square root in SPIR-V are fast, unless they are to be correctly rounded" {
    local exact=-cl-fp32-correctly-rounded-divide-sqrt
    local buffers='global=256 float[256]:random(1,99) float[256]:random(1,99) float[512]'
    by_ocloc "$ROOT/tests/spirv/math.cl"
    for ulps in 0 3; do
        on_pocl "$BUILD/tests/launch" --options "$exact" "$ROOT/tests/spirv/math.cl" \
            "divide ulp=$ulps $buffers" >expected
        launch_with "$exact" "divide ulp=$ulps $buffers" >actual
        same_output expected actual
        [[ $exact ]] || [ "$(figure sqrt-fast divide <k.zebin)" -eq 1 ]
        [[ $exact ]] || [ "$(figure fdiv-fast divide <k.zebin)" -eq 1 ]
        exact=
    done
}

@test "SPIR-V is contracted where it or a build option allows" {
    by_ocloc "$ROOT/tests/spirv/math.cl"
    launch_with '' "one_statement $operands ==0x1p-24" "two_statements $operands ==0"
    launch_with -cl-mad-enable "two_statements $operands ==0x1p-24"
    launch_with -cl-fast-relaxed-math "two_statements $operands ==0x1p-24"
    spirv-dis k.spv | grep -v ContractionOff | spirv-as --target-env spv1.4 -o allowed.spv -
    mv allowed.spv k.spv
    launch_with '' "two_statements $operands ==0x1p-24"
}

@test "denormals in SPIR-V are kept, unless a build option flushes them" {
    by_ocloc "$ROOT/tests/spirv/math.cl"
    launch_with '-DUNUSED -cl-std=CL3.0' 'twice float:0x1p-140 float[1]:9 ==0x1p-139'
    launch_with -cl-denorms-are-zero 'twice float:0x1p-140 float[1]:9 ==0'
}

@test "what is not supported is refused in SPIR-V too, with the line if it has one" {
    printf '%s\n' 'kernel void k(global int *a, read_only pipe int p)' '{' 'read_pipe(p, a);' '}' >k.cl
    GENPIPE_DEVICE=skl by_ocloc k.cl '-cl-std=CL2.0 -g'
    refused 'pipes are not supported' k.spv
    [[ $output =~ ^[^\ ]*:3(:[0-9]+)?:\ error ]]
    GENPIPE_DEVICE=skl by_ocloc k.cl -cl-std=CL2.0
    refused 'k.spv: pipes are not supported' k.spv
    printf '%s\n' 'kernel void k(global double *a)' '{' '*a *= 3;' '}' >k.cl
    GENPIPE_DEVICE=skl by_ocloc k.cl -g
    GENPIPE_DEVICE=tgllp refused 'double is not supported' k.spv
    [[ $output =~ ^[^\ ]*:3(:[0-9]+)?:\ error ]]
}

@test "clang's saturating conversions of integers are refused, as they have lost the sign" {
    for call in 'convert_char_sat(*a)' 'convert_uchar_sat((uint)*a)'; do
        echo "kernel void k(global int *a) { *a = $call; }" >k.cl
        by_clang k.cl -O2
        refused 'k.spv: .* convert_T_sat is signed' k.spv
    done
    echo 'kernel void k(global int *a) { a[0] = convert_char_sat(a[0]); a[1] = convert_uchar_sat((uint)a[1]); }' >k.cl
    by_ocloc k.cl
    launch_with '' 'k int[]:-300,-1 ==-128,255'
    echo 'kernel void k(global int *a, float x) { *a = convert_char_sat(x); }' >k.cl
    by_clang k.cl -O2
    launch_with '' 'k int[1] ==-128 float:-300'
}

@test "an image's channel type has OpenCL's number, from either producer" {
    echo 'kernel void k(read_only image2d_t i, global int *a) { *a = get_image_channel_data_type(i); }' >k.cl
    for producer in by_ocloc by_clang; do
        $producer k.cl
        launch_with '' 'k image2d(RGBA,UNORM_INT8,2,2) int[1] ==0x10d2'
    done
}

@test "SPIR-V that is cut short, or is none, gets one error" {
    by_ocloc "$ROOT/tests/spirv/math.cl"
    local size
    size=$(wc -c <k.spv)
    for ((length = 4; length < size; length += 101 + length % 2)); do
        head -c $length k.spv >cut.spv
        refused 'cut.spv: the SPIR-V is truncated or damaged' cut.spv
    done
    cp "$ROOT/tests/spirv/math.cl" text.spv
    refused 'text.spv: the input is neither SPIR-V nor LLVM bitcode' text.spv
    clang-22 -target spirv32 -c -x cl - -o narrow.spv <<<'kernel void k(void) {}'
    refused 'narrow.spv: the SPIR-V is not for a 64-bit OpenCL device' narrow.spv
    spirv-dis k.spv | spirv-as --target-env spv1.6 -o new.spv -
    refused 'new.spv: only the versions 1.0 to 1.4' new.spv
}

@test "SPIR-V that makes the translator abort gets one error" {
    spirv-as --target-env spv1.2 -o k.spv - <<'END'
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
%void = OpTypeVoid
%float = OpTypeFloat 32
%one = OpConstant %float 1
%signature = OpTypeFunction %void
%k = OpFunction %void None %signature
%start = OpLabel
OpStore %one %one
OpReturn
OpFunctionEnd
END
    refused 'k.spv: the SPIR-V is invalid or not supported \(llvm-spirv: ' k.spv
}

@test "link joins SPIR-V and bitcode, and applies its options to all that are not taken as they are" {
    echo 'float far(float a, float b) { float square = a * a; return square + b; }' >far.cl
    cat >near.cl <<'END'
float far(float a, float b);
kernel void both(float a, float b, global float *out)
{
    float product = a * (a + get_global_id(0));
    out[0] = product + b;
    out[1] = far(a, b);
}
END
    by_ocloc far.cl
    genpipe cc --emit-llvm near.cl -o near.bc
    genpipe link -cl-mad-enable --as-is near.bc k.spv | genpipe cc - -o k.zebin
    on_gpu "$BUILD/tests/launch" k.zebin "both ${operands/[[]1/[2} ==0,0x1p-24"
    genpipe link --as-is k.spv -cl-mad-enable - <near.bc | genpipe cc - -o k.zebin
    on_gpu "$BUILD/tests/launch" k.zebin "both ${operands/[[]1/[2} ==0x1p-24,0"
}

@test "link says where symbols clash" {
    object() { printf '%b\n' "$2" >"$1.cl" && genpipe cc --emit-llvm "$1.cl" -o "$1.bc"; }
    object one 'int f(int a) { return a; }\nstatic int own(void) { return 1; }\nconstant int c = 1;'
    object two '\n\nint f(int a) { return -a; }'
    object other 'float f(float);\nkernel void k(global float *a) { *a = f(*a); }'
    object constant 'constant int c = 2;'
    run -1 genpipe link one.bc two.bc
    [[ $output == "two.cl:3: error: 'f' of input 2 is defined twice; first in one.cl:1 of input 1" ]]
    run -1 genpipe link other.bc one.bc
    [[ $output == "one.cl:1: error: 'f' of input 2 has another type in other.cl:1 of input 1" ]]
    run -1 genpipe link one.bc constant.bc
    [[ $output == "link: error: 'c' of input 2 is defined twice; first in input 1" ]]
    genpipe prep <one.bc >stream
    run -1 genpipe link stream
    [[ $output == *"stream: the module has been through a stage"* ]]
    run -2 genpipe link -DA one.bc
    run -2 genpipe link
}
