# Sub-groups, dot products and matrix products.
# shellcheck disable=SC2030,SC2031 # each test has its own variables

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# agrees FILE OPTIONS STAGE...: gives PoCL's results, and Intel's tools accept the binary.
agrees() {
    local options expected=$BATS_FILE_TMPDIR/$1${2%% *}
    read -ra options <<<"$2"
    echo "$GENPIPE_DEVICE $*"
    [[ -e $expected ]] ||
        on_pocl "$BUILD/tests/launch" --options "-w ${2%% *}" "$KERNELS/$1" "${launches[@]}" >"$expected"
    front_end "$1" -w "${options[@]}" | through "${@:3:$#-3}" >stream
    through "${!#}" <stream >k.zebin
    through "${!#} -S" <stream >k.s
    on_gpu "$BUILD/tests/launch" --script "$KERNELS/$1" k.zebin "${launches[@]}" >actual
    same_output "$expected" actual
    check_binary k.zebin k.s
}

@test "sub-group functions, at each required size" {
    for device in "${DEVICES[@]}"; do
        for size in 8 16 32; do
            GENPIPE_DEVICE=$device agrees sub_groups.cl -DSIZE=$size s2s match emit
        done
    done
}

@test "sub-group functions where emit picks the size, without s2s or match, and with spills" {
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        agrees sub_groups.cl '-DSIZE=32 -DFORCED' match 'emit --simd=32'
        agrees sub_groups.cl '-DSIZE=16 -DFORCED' s2s 'emit --simd=16 --vectors=10'
        agrees sub_groups.cl '-DSIZE=8 -DFORCED' match 'opt -O2' 'emit --simd=8'
    done
}

@test "each work-item of a three-dimensional group has a lane of its own" {
    cat >k.cl <<'END'
kernel void places(global int *taken)
{
    atomic_inc(taken + get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id());
}
END
    for device in "${DEVICES[@]}"; do
        GENPIPE_DEVICE=$device with_ours "$BUILD/tests/launch" k.cl \
            'places global=3,8,4 local=3,8,4 int[96] ==1' 'places global=5,3,7 local=5,3,7 int[105] ==1'
    done
}

@test "a required sub-group size wins over --simd, and must be one that the hardware has" {
    sized() {
        echo "__attribute__((intel_reqd_sub_group_size($1))) kernel void k(void) {}" |
            genpipe cc --emit-llvm - -o - | genpipe emit --simd=32
    }
    [ "$(sized 16 | figure simd k)" -eq 16 ]
    run -1 sized 4
    [[ $output == *':1: error: the sub-group size must be 8, 16 or 32' ]]
}

@test "integer dot products" {
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        agrees products.cl -DDOTS s2s match emit
        agrees products.cl -DDOTS s2s emit
    done
}

@test "matrix products" {
    export GENPIPE_DEVICE=dg2
    local sizes='global=16 local=16' name launches=()
    for name in i8_i8_matrix_mad_k32_1 u8_i8_matrix_mad_k32_2 i8_u8_matrix_mad_k32_4 \
        u8_u8_matrix_mad_k32_8 i4_u4_matrix_mad_k64_8 u4_i4_matrix_mad_k64_2; do
        launches+=("$name $sizes uint[384]:random uint[384]:edges int[128]:random(-999,999) int:3")
    done
    for name in f16_f16_matrix_mad_k16_8 bf16_bf16_matrix_mad_k16_4; do
        launches+=("$name $sizes ushort[768]:0x4000,0xc200,0x4400,0,0x3c00,0xc000,0x4100 \
            ushort[768]:0x4200,0xbc00,0x4000,0x4080,0xc100 float[128]:ramp int:3")
    done
    agrees products.cl -DMATRICES s2s match emit
    agrees products.cl -DMATRICES lower 'emit --vectors=10'
}

@test "a matrix product needs eight lanes, and a device that has one" {
    cat >k.cl <<'END'
__attribute__((overloadable)) int intel_sub_group_i8_i8_matrix_mad_k32(int, int8, int);
__attribute__((intel_reqd_sub_group_size(16))) kernel void k(global int8 *b, global int *c)
{
    *c = intel_sub_group_i8_i8_matrix_mad_k32(*c, *b, *c);
}
END
    run -1 genpipe cc -d dg2 k.cl -o k.zebin
    [[ $output == *'k.cl:4:'*': error: a matrix product needs a sub-group size of 8' ]]
    run -1 genpipe cc -d tgllp k.cl -o k.zebin
    [[ $output == *'k.cl:4:'*': error: tgllp has no matrix instructions' ]]
}

@test "a block of several registers is written whole in a branch of a SIMD8 thread" {
    cat >k.cl <<'END'
// launch: k global=16 local=16 uint[32] ==1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global uint *x)
{
    if (!get_sub_group_id())
        intel_sub_group_block_write2(x, (uint2)(1, 2));
}
END
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        with_ours "$BUILD/tests/launch" k.cl
    done
}
