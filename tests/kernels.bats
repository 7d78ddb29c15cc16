# Compiled kernels run on the GPU, and are compared with PoCL or with stated results.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# agrees FILE [BUILD_OPTION...]
agrees() {
    front_end "$@" -w | through "${STAGES[@]}" >k.zebin
    binary_agrees "$1" k.zebin
}

@test "work-item functions, barriers and local memory" {
    agrees work_items.cl
}

@test "integer operations" {
    agrees integers.cl
}

@test "integer operations on uniform values" {
    agrees integers.cl -DUNIFORM
}

@test "vectors" {
    agrees vectors.cl
}

@test "uniform vectors" {
    agrees vectors.cl -DUNIFORM
}

@test "exact float operations and conversions" {
    agrees floats.cl
}

@test "exact float operations and conversions on uniform values" {
    agrees floats.cl -DUNIFORM
}

@test "library functions" {
    agrees library.cl
}

@test "library functions on uniform values" {
    agrees library.cl -DUNIFORM
}

@test "divergent control flow" {
    agrees flow.cl
}

@test "uniform control flow" {
    agrees flow.cl -DUNIFORM
}

@test "address spaces, alignment and arguments" {
    agrees memory.cl
}

@test "address spaces, alignment and arguments at uniform addresses" {
    agrees memory.cl -DUNIFORM
}

@test "private arrays" {
    agrees private.cl
}

@test "private arrays at uniform indices" {
    agrees private.cl -DUNIFORM
}

@test "atomics" {
    agrees atomics.cl
}

@test "cases with stated results" {
    with_ours "$BUILD/tests/launch" "$KERNELS/stated.cl"
}

@test "more buffers than there are surfaces" {
    local parameters='global int *a0' sum=0 buffers=
    for ((i = 1; i < 250; i++)); do
        parameters+=", global int *a$i" sum+=" + *a$i" buffers+=" int[1]:$i"
    done
    echo "kernel void many($parameters) { *a0 = $sum; }" >many.cl
    with_ours "$BUILD/tests/launch" many.cl "many int[1] ==$((249 * 250 / 2)) $buffers"
}

@test "printf" {
    with_ours "$BUILD/tests/launch" "$KERNELS/printf.cl" >printed
    diff "$KERNELS/printf.txt" printed
}

@test "a full printf buffer keeps its whole records, and later calls return -1" {
    cat >full.cl <<'END'
kernel void full(global int *results)
{
    long16 wide = 1;
    for (int i = 0; i < 256; i++) {
        int result = printf("%v16ld %v16ld %v16ld %v16ld\n", wide, wide, wide, wide);
        atomic_inc(results + (result == 0 ? 0 : result == -1 ? 1 : 2));
    }
}
END
    # A record is the format's address and four of: a tag, a count, sixteen longs.
    local fit=$(((4 * 1024 * 1024 - 4) / (8 + 4 * (8 + 128))))
    with_ours "$BUILD/tests/launch" full.cl "full global=32 int[3] ==$fit,$((8192 - fit)),0" >printed
    [ "$(grep -c -x -E '((1,){15}1 ?){4}' printed)" -eq "$fit" ]
    [ "$(wc -l <printed)" -eq $((fit + 2)) ]
}

# agrees_with_lli STAGE...: @item of the IR on stdin gives on the GPU what it gives on the host.
agrees_with_lli() {
    local expected
    cat >item.ll
    expected=$(cat "$KERNELS/on_host.ll" item.ll | lli-22 -O0)
    echo "launch: items global=64 ulong[16384] ==${expected%,}" >script
    cat "$KERNELS/on_gpu.ll" item.ll | llvm-as-22 | through "$@" >k.zebin
    on_gpu "$BUILD/tests/launch" --script script k.zebin >/dev/null
}

# operations WIDTH: fills in the template. Result N of an item goes to its longs 2N and 2N + 1.
operations() {
    awk -v width="$1" '
        (/; narrow/ && width > 64) || (/; whole words/ && width % 16) { next }
        $1 == "=" {
            id = n++
            $1 = "%r" id " ="
            $0 = $0 "\n%wide" id " = zext iN %r" id " to i128"
            $0 = $0 "\n%at" id " = getelementptr i128, ptr addrspace(1) %out, i64 " id
            $0 = $0 "\nstore i128 %wide" id ", ptr addrspace(1) %at" id ", align 8"
        }
        { gsub(/iN/, "i" width); gsub(/WIDTH/, width); gsub(/HALF/, int(width / 2)); print }
    ' "$KERNELS/operations.ll.in"
}

@test "LLVM's operations on integers of the usual widths" {
    for width in 8 16 32 64; do
        echo "i$width"
        operations "$width" | agrees_with_lli match emit
    done
}

@test "LLVM's operations on integers of odd widths" {
    for width in 5 24 33 48 65 96; do
        echo "i$width"
        operations "$width" | agrees_with_lli match emit
    done
}

@test "memcpy, memmove and memset" {
    agrees_with_lli "${STAGES[@]}" <"$KERNELS/transfers.ll"
    agrees_with_lli intrin s2s 'emit --simd=8' <"$KERNELS/transfers.ll"
}

# The pipe

# pipe_works ZEBIN: it is a right translation of pipe.cl, whose launch states its results.
pipe_works() {
    run_binary pipe.cl "$1" >printed
    grep -q -x 'last 119' printed
}

@test "the pipe works as typed, in dash and in bash" {
    cp "$KERNELS/pipe.cl" k.cl
    for shell in dash bash; do
        rm -f k.zebin
        "$shell" <<'END'
eval "$(genpipe env)"
genpipe cc --emit-llvm k.cl -o - | s2s | printf | lower | match | emit > k.zebin
END
        pipe_works k.zebin
    done
}

@test "plain clang's bitcode works, optimised or not" {
    for level in -O0 -O2 '-O2 -g'; do
        for file in pipe.cl flow.cl integers.cl; do
            echo "$level $file"
            # shellcheck disable=SC2086 # a level may be two options
            clang-22 -target spir64 $level -w -c -emit-llvm "$KERNELS/$file" -o - |
                through s2s printf lower match emit >k.zebin
            if [[ $file == pipe.cl ]]; then pipe_works k.zebin; else binary_agrees "$file" k.zebin; fi
        done
    done
}

@test "opt can stand between any two stages" {
    front_end pipe.cl >k.bc
    for ((i = 1; i < ${#STAGES[@]}; i++)); do
        echo "before ${STAGES[i]}"
        through "${STAGES[@]:0:i}" 'opt -O2' "${STAGES[@]:i}" <k.bc >k.zebin
        pipe_works k.zebin
    done
}

@test "opt can stand between all stages at once" {
    local pipeline=()
    for stage in "${STAGES[@]}"; do
        pipeline+=('opt -O2' "$stage")
    done
    for file in flow.cl work_items.cl atomics.cl floats.cl memory.cl; do
        echo "$file"
        front_end "$file" -w | through "${pipeline[@]}" >k.zebin
        binary_agrees "$file" k.zebin
    done
}

@test "s2s, printf and intrin work in any order" {
    front_end pipe.cl >k.bc
    for order in 's2s intrin printf' 'printf s2s intrin' 'printf intrin s2s' 'intrin s2s printf' \
        'intrin printf s2s'; do
        echo "$order"
        # shellcheck disable=SC2086 # the words are stages
        through $order emit <k.bc >k.zebin
        pipe_works k.zebin
    done
}

@test "the code is right without s2s and match" {
    for file in integers.cl floats.cl memory.cl atomics.cl; do
        echo "$file"
        front_end "$file" -w | through emit >k.zebin
        binary_agrees "$file" k.zebin
    done
}

@test "the code is right with relaxed arithmetic, where that cannot matter" {
    agrees vectors.cl -cl-fast-relaxed-math -cl-denorms-are-zero -cl-mad-enable
}
