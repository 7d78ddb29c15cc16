# What is past a limit of docs/limits.md is refused soon, and in little memory.

bats_require_minimum_version 1.5.0
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset GENPIPE_DEVICE
}

# capped ARGUMENT...: genpipe with 5 s of CPU time and 2 GB for each process.
capped() (
    ulimit -c 0 -t 5
    [[ ${ASAN_OPTIONS:-} ]] || ulimit -v "${KIB:-2000000}" # the sanitizer reserves terabytes
    genpipe "$@"
)

# refused TEXT FILE
refused() {
    run -1 capped cc -cl-std=CL3.0 "$2" -o k.zebin
    echo "$output"
    [[ ${#lines[@]} -eq 1 && $output == *error:*$1* && ! -e k.zebin ]]
}

# calls DEPTH COUNT LEAF: in k.cl, each function calls the next COUNT times.
calls() {
    awk -v depth="$1" -v count="$2" -v leaf="$3" 'BEGIN {
        print "void f0(global int *a) { " leaf " }"
        for (i = 1; i <= depth; i++) {
            printf "void f%d(global int *a) {", i
            for (j = 0; j < count; j++)
                printf " f%d(a + *a);", i - 1
            print " }"
        }
        print "kernel void k(global int *a) { f" depth "(a); }"
    }' >k.cl
}

# square TYPE: k.ll multiplies one.
square() {
    cat >k.ll <<END
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load $1, ptr addrspace(1) %p
  %y = mul $1 %x, %x
  store $1 %y, ptr addrspace(1) %p
  ret void
}
END
}

@test "an exponential call tree keeps its functions, or is refused" {
    calls 40 2 '++*a;'
    capped cc k.cl -o fits.zebin
    calls 40 2 'barrier(CLK_GLOBAL_MEM_FENCE);'
    refused 'more than 4000000 instructions' k.cl
    calls 250 2 '++*a;'
    refused 'nested more than 24 deep' k.cl
}

@test "nested loops" {
    for depth in 100 1000; do
        {
            echo 'kernel void k(global int *a) {'
            for i in $(seq $depth); do echo "for (int i$i = 0; i$i < a[$i]; i$i++)"; done
            echo '++*a; }'
        } >$depth.cl
    done
    capped cc 100.cl -o fits.zebin
    refused 'loops are nested more than 256 deep' 1000.cl
}

@test "a chain of calls" {
    calls 990 1 '++*a;'
    capped cc k.cl -o fits.zebin
    calls 3000 1 '++*a;'
    refused 'nested more than 1000 deep' k.cl
}

@test "huge variables and arguments" {
    echo 'constant int t[1L << 32] = {1}; kernel void k(global int *a) { *a = t[*a]; }' >k.cl
    refused 'more than 1 GiB' k.cl
    echo 'kernel void k(global int *a) { int t[1L << 33] = {0}; t[a[1]] = 1; *a = t[*a]; }' >k.cl
    refused 'private memory' k.cl
    for count in 1000 '1 << 26'; do
        echo "typedef struct { int v[$count]; } S; kernel void k(global int *a, S s) { *a = s.v[*a]; }" >k.cl
        refused 'argument*registers' k.cl
    done
}

@test "huge values" {
    square i512
    capped cc k.ll -o fits.zebin
    square i8000000
    refused 'more than 4096 bits' k.ll
    square '<1000000 x i32>'
    refused 'more than 262144 bytes' k.ll
    square '<vscale x 4 x i32>'
    refused 'scalable vectors' k.ll
}

@test "a huge or endless input" {
    truncate -s 5G huge.bc
    refused 'huge.bc is larger than 1 GiB' huge.bc
    KIB=3000000 run -1 capped prep /dev/zero
    [ "$output" = 'prep: error: /dev/zero is larger than 1 GiB' ]
}

@test "running out of memory is an error like any other" {
    [[ ! ${ASAN_OPTIONS:-} ]] || skip 'the sanitizer cannot run under a cap on memory'
    calls 16 2 'barrier(CLK_GLOBAL_MEM_FENCE);'
    genpipe cc --emit-llvm k.cl -o k.bc
    run -1 dash -c 'ulimit -d 60000; genpipe prep k.bc'
    echo "$output"
    [ "$output" = 'prep: error: out of memory' ]
}
