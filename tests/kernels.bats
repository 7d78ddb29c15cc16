# Compiled kernels run on the GPU, and are compared with PoCL or with stated results.

bats_require_minimum_version 1.5.0
load helpers
load stages
load lli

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

# in_both_versions FILE: as OpenCL C 2.0 and 3.0, where builtins also have overloads for each space.
in_both_versions() {
    for version in CL2.0 CL3.0; do
        sed "s/-cl-std=CL2.0/-cl-std=$version/" "$KERNELS/$1" >k.cl
        with_ours "$BUILD/tests/launch" k.cl
    done
}

@test "generic pointers, and variables at program scope" {
    in_both_versions generic.cl
    front_end generic.cl | through "${STAGES[@]}" >k.zebin
    run ! figure generic known <k.zebin
    run ! figure kept known <k.zebin
    [ "$(figure private_bytes known <k.zebin)" -eq 0 ]
}

@test "C11's atomics" {
    in_both_versions c11_atomics.cl
}

@test "printf" {
    with_ours "$BUILD/tests/launch" "$KERNELS/printf.cl" >printed
    diff "$KERNELS/printf.txt" printed
}

# operations WIDTH: fills in the template. Result N of an item goes to its longs 2N and 2N + 1.
operations() {
    awk -v width="$1" '
        /; whole words/ && width % 16 { next }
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

# right_results FILE: k.zebin gives those that the file states, or else PoCL's.
right_results() {
    case $1 in
    pipe.cl) pipe_works k.zebin ;;
    printf.cl) run_binary "$1" k.zebin | diff "$KERNELS/printf.txt" - ;;
    stated.cl | generic.cl | c11_atomics.cl | clang_builtins.cl) run_binary "$1" k.zebin >/dev/null ;;
    *) binary_agrees "$1" k.zebin ;;
    esac
}

FILES=({work_items,integers,vectors,floats,library,flow,memory,private,atomics}.cl
    {pipe,printf,stated,generic,c11_atomics,clang_builtins}.cl)

# Those that need a sub-group size are left to lanes.bats.
all_files() {
    echo "${FILES[@]}" {calls,hazards,pressure,rewrites}.cl
    ! has_doubles || echo doubles.cl
}

# code_of: a checksum of the stream on stdin, without what only tells the order of the stages.
code_of() {
    llvm-dis-22 | grep -v -E '^(;|!|declare|attributes)' | sed -E 's/,? [!#][^ ]+//g' | cksum
}

@test "s2s, printf and intrin work in any order" {
    for file in $(all_files); do
        front_end "$file" -w | genpipe prep >k.bc
        # Most orders give most files the code that their own tests have run.
        local tried
        tried=$(through s2s 'printf -w' intrin <k.bc | code_of)
        for order in s2s,intrin,printf printf,s2s,intrin printf,intrin,s2s intrin,s2s,printf \
            intrin,printf,s2s; do
            echo "$file: $order"
            IFS=, read -ra order <<<"${order/printf/printf -w}"
            through "${order[@]}" <k.bc >stream
            [[ $tried != *"$(code_of <stream)"* ]] || continue
            tried+=" $(code_of <stream)"
            through match emit <stream >k.zebin
            right_results "$file"
        done
    done
}

@test "the code is right without s2s, without match, and without both" {
    for file in $(all_files); do
        front_end "$file" -w | through prep 'printf -w' >k.bc
        for rest in 'match emit' 's2s emit' emit; do
            echo "$file: $rest"
            # shellcheck disable=SC2086 # the words are stages
            through $rest <k.bc >k.zebin
            right_results "$file"
        done
    done
}

@test "the code is right with relaxed arithmetic, where that cannot matter" {
    agrees vectors.cl -cl-fast-relaxed-math -cl-denorms-are-zero -cl-mad-enable
}
