# genpipe sim: images and samplers, with IGC's code and the runtime's own copy kernels.
# shellcheck disable=SC2016 # a dollar sign in assembly names a token

bats_require_minimum_version 1.5.0
load helpers
# shellcheck source=tests/sim/assembly.bash
source "$ROOT/tests/sim/assembly.bash"

FORMATS=$ROOT/tests/sim/formats.cl

@test "sim images: every shape and sampler gives PoCL's results" {
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        igc_agrees_with_pocl "$ROOT/tests/sim/images.cl"
    done
}

@test "sim images: every channel type converts as on PoCL" {
    local format suffix type fill launches=()
    for format in RGBA,{{U,S}NORM_INT{8,16},{,UN}SIGNED_INT{8,16,32},HALF_FLOAT,FLOAT} BGRA,UNORM_INT8; do
        case $format in
        *UNSIGNED*) suffix=ui type=uint fill=edges ;;
        *SIGNED*) suffix=i type=int fill=edges ;;
        *) suffix=f type=float fill='random(-1,1.5)' ;;
        esac
        launches+=("load_$suffix global=36 ulp=1 image2d($format,8,4):random sampler(CLAMP,NEAREST) ${type}4[36]"
            "store_$suffix global=32 image2d($format,8,4) ${type}4[32]:$fill")
    done
    igc_agrees_with_pocl "$FORMATS" "${launches[@]}"
}

@test "sim images: each channel order fills in what it lacks, at the border too" {
    local launches=() order stored texel border
    while read -r order stored texel border; do
        launches+=("load_f global=2 image2d($order,1,1):$stored sampler(CLAMP,NEAREST) float4[2]:9 ==$texel,$border")
        [[ $order == [sLI]* ]] ||
            launches+=("store_f image2d($order,1,1) ==$stored float4[1]:$texel")
    done <<'END'
R,FLOAT 2 2,0,0,1 0,0,0,1
RG,HALF_FLOAT 2,3 2,3,0,1 0,0,0,1
RG,SNORM_INT8 127,-127 1,-1,0,1 0,0,0,1
A,UNORM_INT8 51 0,0,0,0.2 0,0,0,0
LUMINANCE,FLOAT 2 2,2,2,1 0,0,0,1
INTENSITY,UNORM_INT16 13107 0.2,0.2,0.2,0.2 0,0,0,0
sBGRA,UNORM_INT8 255,0,128,51 0.2158605,0,1,0.2 0,0,0,0
END
    with_igc "$BUILD/tests/launch" "$FORMATS" "${launches[@]}" \
        'load_i global=2 image2d(R,SIGNED_INT8,1,1):-5 sampler(CLAMP,NEAREST) int4[2] ==-5,0,0,1,0,0,0,1'
}

@test "sim images: no two texels of a tiled volume share their bytes" {
    local format launches=()
    for format in R,UNSIGNED_INT{8,16,32} RGBA,UNSIGNED_INT32; do
        launches+=("corner image3d($format,65,33,33):random(1,255) ==random(1,255) int4:64,32,32,0 uint[1]")
    done
    for GENPIPE_DEVICE in tgllp dg2; do
        export GENPIPE_DEVICE
        with_igc "$BUILD/tests/launch" "$FORMATS" "${launches[@]}"
    done
}

@test "sim images: layers round to even, reads give halves, and a fence shows a write" {
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        with_igc "$BUILD/tests/launch" --options -cl-std=CL3.0 "$FORMATS" \
            'layers global=6 image1d_array(R,FLOAT,1,3):0.1,2,3 sampler(REPEAT,NEAREST,NORMALIZED)
             float[]:-4,0.5,0.6,1.5,2.4,9 half[6] ==0.1,0.1,2,3,3,3' \
            'twice image2d(R,SIGNED_INT8,2,1):5 ==45,5'
    done
}
