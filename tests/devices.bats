# What only some devices have, and the products' names.
# shellcheck disable=SC2030,SC2031 # each test picks its own device

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# doubles_agree EMIT_OPTIONS [BUILD_OPTION...]
doubles_agree() {
    front_end doubles.cl "${@:2}" | through s2s match >k.bc
    through "emit $1" <k.bc >k.zebin
    binary_agrees doubles.cl k.zebin
    through "emit -S $1" <k.bc >k.s
    check_binary k.zebin k.s
}

# A kernel whose 150 values are all live at once.
write_heavy_kernel() {
    cat >heavy.cl <<'KERNEL'
// launch: heavy global=16 uint[2400]:random uint:5
kernel void heavy(global uint *data, uint rounds)
{
    uint values[150];
    data += 150 * get_global_id(0);
#pragma unroll
    for (int i = 0; i < 150; i++)
        values[i] = data[i];
    while (rounds--)
#pragma unroll
        for (int i = 0; i < 150; i++)
            values[i] += values[(i + 7) % 150] >> 3;
#pragma unroll
    for (int i = 0; i < 150; i++)
        data[i] = values[i];
}
KERNEL
}

@test "--list-devices names each product, and an unknown name gets them all" {
    run -0 genpipe cc --list-devices
    local names=${output//$'\n'/ }
    for name in tgllp rkl adl-s adl-p dg1 skl kbl cfl cml dg2 acm-g10; do
        [[ " $names " == *" $name "* ]]
    done
    run -2 genpipe cc -d riva128 "$ROOT/examples/saxpy.cl" -o k.zebin
    [[ $output == *"unknown device 'riva128'"*"$names" ]]
}

@test "the runtime runs each name's binary on that product" {
    for name in $(genpipe cc --list-devices); do
        genpipe cc -d "$name" "$ROOT/examples/saxpy.cl" -o k.zebin
        run -0 genpipe sim -d "$name" -- "$BUILD/examples/saxpy" k.zebin
        [[ $output == *"all 256 results are right"* ]]
    done
}

@test "the runtime refuses the binary of another product" {
    genpipe cc -d skl "$ROOT/examples/saxpy.cl" -o k.zebin
    run ! genpipe sim -d kbl -- "$BUILD/examples/saxpy" k.zebin
    [[ $output == *"cannot load the binary"* ]]
}

@test "doubles at every width" {
    export GENPIPE_DEVICE=skl
    for width in 8 16 32; do
        doubles_agree "--simd=$width"
    done
}

@test "uniform doubles" {
    export GENPIPE_DEVICE=skl
    front_end doubles.cl -DUNIFORM | through s2s match emit >k.zebin
    on_pocl "$BUILD/tests/launch" --options -DUNIFORM "$KERNELS/doubles.cl" >expected
    run_binary doubles.cl k.zebin >actual
    same_output expected actual
}

@test "spilled doubles" {
    export GENPIPE_DEVICE=skl
    doubles_agree '--simd=16 --vectors=10'
    [ "$(figure spill_bytes carried <k.zebin)" -gt 0 ]
}

@test "doubles on the low-power Gen9, whose regions are stricter" {
    export GENPIPE_DEVICE=apl
    doubles_agree ''
}

@test "dg2 takes 256 registers to avoid spills, and only then" {
    export GENPIPE_DEVICE=dg2
    write_heavy_kernel
    genpipe cc heavy.cl -o k.zebin
    [ "$(figure registers heavy <k.zebin)" -gt 128 ]
    [ "$(figure spill_bytes heavy <k.zebin)" -eq 0 ]
    grep -a -q 'grf_count: 256' k.zebin
    agrees_with_pocl heavy.cl
    genpipe cc "$ROOT/examples/saxpy.cl" -o - | grep -a -q 'grf_count: 128'
    [ "$(genpipe cc -d tgllp heavy.cl -o - | figure spill_bytes heavy)" -gt 0 ]
}

@test "add3 and bfn are used where the device has them" {
    cat >k.cl <<'KERNEL'
// launch: mix3 global=64 uint4[64]:edges
kernel void mix3(global uint4 *data)
{
    uint4 v = data[get_global_id(0)];
    data[get_global_id(0)] = (uint4)(v.x + v.y - v.z, (v.x & v.y) | (~v.x & v.z),
                                     (v.x & v.w) ^ (v.y & v.w) ^ (v.x & v.y), (v.w | 0x12345) ^ ~v.z);
}
KERNEL
    GENPIPE_DEVICE=dg2 agrees_with_pocl k.cl
    genpipe cc -d dg2 k.cl -o k.zebin
    [ "$(figure add3 mix3 <k.zebin)" -ge 1 ]
    [ "$(figure bfn mix3 <k.zebin)" -ge 3 ]
    run -0 genpipe cc -S -d tgllp k.cl -o -
    [[ $output != *add3* && $output != *bfn* ]]
}
