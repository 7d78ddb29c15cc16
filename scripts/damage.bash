# The cases of scripts/damage: what is damaged, who gets it, and what counts as a fault.

# shellcheck source=tests/helpers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../tests/helpers.bash"
# shellcheck source=tests/stages.bash
source "$ROOT/tests/stages.bash"
# shellcheck source=tests/explicit/module.bash
source "$ROOT/tests/explicit/module.bash"
unset GENPIPE_DEVICE GENPIPE_CHECK GPU

TOOLS=$BUILD/tests/damage
SOURCES=(pipe.cl private.cl atomics.cl printf.cl calls.cl c11_atomics.cl ../damage/objects.cl)
MODULES=(ids.ll attributes.ll stages.ll threads.cpp kernels/reduce.cpp kernels/transpose.cpp)
KINDS=(bitcode stream ir spirv explicit protocol stream ir zebin report link explicit-ir stream)
CPU_SECONDS=10 WALL_SECONDS=120 MEMORY_KIB=4000000
[[ ! ${ASAN_OPTIONS:-} ]] || CPU_SECONDS=60

# save_streams NAME: NAME.N is the input of stage N, and NAME.N.ll its text.
save_streams() {
    local i
    for i in "${!STAGES[@]}"; do
        llvm-dis-22 "$1.$i" -o "$1.$i.ll"
        genpipe "${STAGES[i]}" "$1.$i" -o "$1.$((i + 1))" 2>warnings || { cat warnings >&2 && return 1; }
    done
}

# Sample N is for device N, in turn.
make_samples() {
    local i
    local -x GENPIPE_DEVICE
    for i in "${!SOURCES[@]}"; do
        GENPIPE_DEVICE=${DEVICES[i % 3]}
        (cd "$KERNELS" && KERNELS=. front_end "${SOURCES[i]}" -w) >"source$i.0"
        save_streams "source$i"
    done
    for i in "${!MODULES[@]}"; do
        GENPIPE_DEVICE=${DEVICES[i % 3]}
        make_module "$EXPLICIT/${MODULES[i]}" "module$i"
        mv "module$i.bc" "module$i.0"
        save_streams "module$i"
    done
    for i in "${!DEVICES[@]}"; do
        GENPIPE_DEVICE=${DEVICES[i]}
        genpipe cc -g "$KERNELS/pipe.cl" -o "pipe$i.zebin"
        on_gpu "$TOOLS/traffic" record "traffic$i" "$BUILD/tests/launch" --script "$KERNELS/pipe.cl" \
            "pipe$i.zebin" >/dev/null
    done
    clang-22 -target spirv64 -O2 -w -c "$KERNELS/pipe.cl" -o spirv0
    clang-22 -target spirv64 -O0 -w -c "$ROOT/tests/damage/objects.cl" -cl-std=CL3.0 -o spirv1
    ocloc compile -q -device tgllp -spv_only -file "$ROOT/tests/spirv/forms.cl" -options '-w -g' \
        -output spirv2 -output_no_suffix
    mv spirv2.spv spirv2
    genpipe cc --emit-llvm - -o partner <<<'int twice(int x) { return 2 * x; }'
}

# feed ARGUMENT...: runs genpipe under limits, and sets `outcome`. Fails unless that is "accepted".
feed() {
    local status=0 errors
    {
        (
            ulimit -c 0 -t $CPU_SECONDS
            [[ ${ASAN_OPTIONS:-} ]] || ulimit -v $MEMORY_KIB # the sanitizer reserves terabytes
            exec timeout -k 1 $WALL_SECONDS genpipe "$@"
        ) >output </dev/null || status=$?
    } 2>errors
    # Not a process substitution: bash can take its status for that of a later process with its id.
    sed '/: warning: /d' errors >complaints
    mapfile -t errors <complaints
    if ((status == 0 && ${#errors[@]} == 0)); then
        outcome=accepted
    elif [[ $status == 1 && ! -s output && ${errors[0]:-} == *': error: '* &&
        (${#errors[@]} == 1 || $1 == sim) && ${errors[0]} != *'out of memory' ]]; then
        outcome=refused
    else
        outcome="genpipe $* ends with $status and $(wc -c <output) bytes: ${errors[*]:0:3}"
    fi
    [[ $outcome == accepted ]]
}

# feed_stages FIRST FILE: damage that one stage lets through must not harm a later one.
feed_stages() {
    local stage file=$2
    for stage in "${STAGES[@]:$1}"; do
        feed "$stage" "$file" || return
        mv output passed-on
        file=passed-on
    done
}

mutate() {
    "$TOOLS/mutate" "$1" "${2:-$number}" "$SAMPLES/$sample" >input
}

# Damage to the text gets past the bitcode reader, which damage to the bytes seldom does.
mutate_ir() {
    local attempt
    for ((attempt = number * 100; ; attempt++)); do
        mutate text $attempt
        mv input input.ll
        ! { llvm-as-22 -disable-verify input.ll -o input; } 2>/dev/null || break
    done
}

# Damage to the text of the reports alone.
mutate_report() {
    genpipe report "$SAMPLES/$sample" -o report
    head -c "-$(stat -c %s report)" "$SAMPLES/$sample" >input
    "$TOOLS/mutate" text "$number" report >>input
}

# try_case NUMBER: sets `kind`, `sample` and `outcome`, and leaves the damaged file as `input`.
try_case() {
    outcome="the input could not be made"
    local number=$1 turn=$(($1 / ${#KINDS[@]})) index stage
    kind=${KINDS[number % ${#KINDS[@]}]}
    case $kind in
    explicit*) index=$((turn % ${#MODULES[@]})) stage=$((turn / ${#MODULES[@]} % 7)) sample=module ;;
    spirv | protocol) index=$((turn % 3)) ;;
    *) index=$((turn % ${#SOURCES[@]})) stage=$((turn / ${#SOURCES[@]} % 7)) sample=source ;;
    esac
    local -x GENPIPE_DEVICE=${DEVICES[index % 3]}
    case $kind in
    bitcode) sample+=$index.0 && mutate bytes && feed_stages 0 input ;;
    stream) stage=$((1 + (stage + number) % 6)) && sample+=$index.$stage && mutate bytes && feed_stages $stage input ;;
    explicit) sample+=$index.$stage && mutate bytes && feed_stages $stage input ;;
    ir | explicit-ir) sample+=$index.$stage.ll && mutate_ir && feed_stages $stage input ;;
    link) sample+=$index.0 && mutate bytes && feed_link ;;
    spirv) sample=spirv$index && mutate words && feed link --only-kernels input && mv output linked && feed_stages 0 linked ;;
    zebin) sample+=$index.7 && mutate bytes && feed_report ;;
    report) sample=pipe$((index % 3)).zebin && mutate_report && feed_report ;;
    protocol) sample=traffic$index && mutate words && feed sim --limit 100000 -- "$TOOLS/traffic" replay input ;;
    esac
    [[ $outcome == accepted || $outcome == refused ]]
}

feed_link() {
    local options=('--only-kernels' '-cl-fast-relaxed-math')
    feed link "${options[turn % 2]}" input "$SAMPLES/partner"
}

feed_report() {
    feed report input && feed report --summary input && feed report --html input &&
        feed report --get simd input
}
