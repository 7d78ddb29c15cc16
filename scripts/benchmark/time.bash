# The parts of scripts/bench that time the compilers.
# shellcheck disable=SC2034,SC2154 # variables are shared with scripts/bench and open_unit

# A command is repeated until it has used this much CPU time.
MIN_MILLISECONDS=300
STAGES=(prep s2s printf intrin lower match emit)
# The smaller size of each kernel of benchmark/growth.awk.
GROWING_KERNELS=(straight:1000 branchy:100 looping:30 spilling:200)

# Sets `milliseconds` to the user and system time of all the children that this shell has reaped.
read_clock() {
    times >"$results/times"
    local user system
    { read -r _ && read -r user system; } <"$results/times"
    milliseconds=$(((${user%m*} + ${system%m*}) * 60000))
    user=${user#*m} system=${system#*m}
    milliseconds=$((milliseconds + 10#${user//[.s]/} + 10#${system//[.s]/}))
}

# measure NAME COMMAND...: sets seconds[NAME] to its time per run, and mebibytes[NAME] to the peak of
# its largest process. The first run, which warms the page cache, counts only if it is long; the
# others print nothing.
measure() {
    local name=$1 runs=1 start milliseconds peak
    shift
    read_clock
    start=$milliseconds
    env time --output="$results/memory" --format=%M "$@"
    read_clock
    ((milliseconds - start >= MIN_MILLISECONDS)) || runs=0 start=$milliseconds
    while ((milliseconds - start < MIN_MILLISECONDS)); do
        "$@" >/dev/null
        runs=$((runs + 1))
        read_clock
    done
    read -r peak <"$results/memory"
    printf -v "seconds[$name]" %.5f "$((1000 * (milliseconds - start) / runs))e-6"
    mebibytes[$name]=$(((peak + 512) / 1024))
}
declare -A seconds mebibytes

# on_units FUNCTION BUILD_DIR [UNIT...]: attempts each unit on the first device that can run it.
on_units() {
    local function=$1 unit seen=" "
    shift
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        choose_units "$@"
        for unit in "${units[@]}"; do
            [[ $seen == *" $unit "* ]] || attempt "$function" "$unit"
            seen+="$unit "
        done
    done
}

time_unit() {
    local cache=$BUILD/corpus/$GENPIPE_DEVICE/$1
    open_unit "$1"
    genpipe cc "${options[@]}" --emit-llvm "$source" -o "$work/front.bc"
    measure source genpipe cc "${options[@]}" "$source" -o "$work/ours"
    mkdir -p "$cache"
    work=$cache compile_with_igc measure igc_source
    measure bitcode genpipe cc "${options[@]}" "$work/front.bc" -o "$work/ours"
    ocloc_command "$work/back" "$cache/igc.spv" -spirv_input
    measure igc_spirv "${ocloc[@]}"
    measure spirv genpipe cc "${options[@]}" "$cache/igc.spv" -o "$work/ours"

    record bitcode "$1" "${seconds[bitcode]}" "${seconds[igc_spirv]}"
    record spirv "$1" "${seconds[spirv]}" "${seconds[igc_spirv]}"
    record source "$1" "${seconds[source]}" "${seconds[igc_source]}"
    record bitcode_memory "$1" "${mebibytes[bitcode]}" "${mebibytes[igc_spirv]}"
    record source_memory "$1" "${mebibytes[source]}" "${mebibytes[igc_source]}"
}

part_compile() {
    on_units time_unit "$@"
}

time_stages() {
    local stage
    open_unit "$1"
    measure clang genpipe cc "${options[@]}" --emit-llvm "$source" -o "$work/stream"
    record stage "$1/clang" "${seconds[clang]}"
    for stage in "${STAGES[@]}"; do
        measure "$stage" "$BUILD/libexec/genpipe/$stage" -o - -- "$work/stream" >"$work/output"
        record stage "$1/$stage" "${seconds[$stage]}"
        mv "$work/output" "$work/stream"
    done
}

# By default, the units that take us the least and the most time.
part_stages() {
    (($# > 1)) || set -- "$1" pocl-vecadd hashcat-pbkdf2-sha512
    on_units time_stages "$@"
}

time_growth() {
    local kind=${1%:*} size=${1#*:} factor
    for factor in 1 10; do
        awk -v kind="$kind" -v size=$((factor * size)) -f "$ROOT/scripts/benchmark/growth.awk" \
            >"$work/$kind$factor.cl"
        genpipe cc --emit-llvm "$work/$kind$factor.cl" -o "$work/$kind$factor.bc"
        measure $factor genpipe cc "$work/$kind$factor.bc" -o "$work/ours"
        [[ $kind != spilling ]] || genpipe report "$work/ours" | grep 'spill_bytes: [1-9]' ||
            die "the kernel does not spill"
    done
    record growth "$kind" "${seconds[10]}" "${seconds[1]}"
}

part_growth() {
    local kernel
    for kernel in "${GROWING_KERNELS[@]}"; do
        attempt time_growth "$kernel"
    done
}

time_runtime() {
    local ours igc
    open_unit "$1"
    ours=$(with_ours "$BUILD/tests/time_build" "$source" "$option_text")
    igc=$(with_igc "$BUILD/tests/time_build" "$source" "$option_text")
    record runtime "$1" "$ours" "$igc"
}

# By default, every third unit.
part_runtime() {
    # shellcheck disable=SC2046 # one word per unit
    (($# > 1)) || set -- "$1" $(awk 'NR % 3 == 2 { print $1 }' "$TABLE")
    on_units time_runtime "$@"
}
