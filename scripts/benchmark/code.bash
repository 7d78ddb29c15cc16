# The parts of scripts/bench that run generated code on the simulator.
# shellcheck disable=SC2154 # scripts/bench and open_unit set the variables

# IGC's results and counts stay good until the launches or the simulator change.
launch_with_igc_once() {
    local recipe
    recipe=$(cat "$script" "$ROOT"/tests/corpus/*.common "$ROOT"/tools/{sim,launch}/* | cksum)
    [[ $recipe != "$(cat "$work/igc.launched" 2>/dev/null)" ]] || return 0
    launch_with igc
    echo "$recipe" >"$work/igc.launched"
}

# Prints each kernel that either compiler spills in, and a 1 or 0 for ours and for IGC.
spilling_kernels() {
    awk '$1 == "-" && $2 == "name:" { kernel = $3 }
         $1 == "spill_bytes:" { spills[kernel] = $2 > 0; order[++count] = kernel }
         /^warning: kernel .* spilled/ { igc[$3] = 1 }
         END {
             for (i = 1; i <= count; i++)
                 if (spills[order[i]] || igc[order[i]])
                     print order[i], spills[order[i]], igc[order[i]] + 0
         }' "$work/ours.yaml" "$work/igc.log"
}

count_unit() {
    local work=$BUILD/corpus/$GENPIPE_DEVICE/$1 kernel counts
    local -A launches
    mkdir -p "$work"
    open_unit "$1"
    compile_with_igc
    genpipe cc "${options[@]}" "$source" -o "$work/ours.zebin"
    genpipe report "$work/ours.zebin" >"$work/ours.yaml"
    [[ $1 == own-* ]] || spilling_kernels | while read -r kernel counts; do
        record spills "$1/$kernel" "$counts"
    done
    [[ -e $script ]] || return 0

    launch_with_igc_once
    launch_with ours
    same_output "$work"/{igc,ours}.out || die "our code gives other results than IGC's; see $work"
    awk -v unit="$1" -v raw=1 -f "$ROOT/scripts/launches.awk" \
        "$work"/{ours.yaml,ours.out,ours.stats,igc.stats} | while read -ra counts; do
        kernel=${counts[1]}
        launches[$kernel]=$((${launches[$kernel]:-0} + 1))
        ((${launches[$kernel]} == 1)) || kernel+=.${launches[$kernel]}
        record instructions "$1/$kernel" "${counts[@]:3:2}"
        record cycles "$1/$kernel" "${counts[@]:5:2}"
    done
}

part_code() {
    [[ ${GPU:-} != real ]] || die "only the simulator counts cycles" 2
    local unit
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        choose_units "$@"
        for unit in "${units[@]}" "${own_units[@]}"; do
            attempt count_unit "$unit"
        done
    done
}

# scripts/bench-explicit judges only a run that names no kernels, and here the goals do.
count_explicit() {
    local kernel instructions cycles ours igc kernels
    mapfile -t kernels < <(basename -s .cl "$ROOT"/tests/explicit/kernels/*.cl)
    "$ROOT/scripts/bench-explicit" -d "$GENPIPE_DEVICE" "$BUILD" "${kernels[@]}"
    while read -r kernel _ instructions cycles ours igc; do
        record explicit_instructions "$kernel" "$instructions" 1
        record explicit_cycles "$kernel" "$cycles" 1
        record explicit_time "$kernel" "$ours" "$igc"
    done <"$BUILD/bench-explicit/$GENPIPE_DEVICE.results"
}

part_explicit() {
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        attempt count_explicit "all kernels"
    done
}
