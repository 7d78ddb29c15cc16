# s2s: which accesses get a surface, and what the runtime is told.

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites
load sources

# changes KERNEL OFFSET: the bytes that it changes, given a pointer that far into shared memory.
changes() {
    on_gpu "$BUILD/tests/s2s/inside" k.zebin "$@" | xargs
}

# access_of KERNEL: its arguments' letters.
access_of() {
    figure access "$1" <k.zebin | tr -d "'"
}

@test "load, store, offset, surface-space: through fields, indices, phis and selects" {
    cat >k.cl <<'END'
typedef struct { char tag; int values[3]; } Row;
// launch: k global=2 int[16]:ramp int[]:100,200 int:3 int[4] ==1,124,6,236
kernel void k(global Row *rows, constant int *extra, int count, global int *out)
{
    int i = get_global_id(0), sum = extra[i];
    for (global Row *row = rows + i; row < rows + i + count; row++)
        sum += *(count & 1 ? &row->values[2] : row->values) + 1;
    out[2 * i] = rows[i].values[i];
    out[2 * i + 1] = sum;
}
// launch: elsewhere local[8] int:1 changes=none
kernel void elsewhere(volatile local int *shared, int n)
{
    volatile int own[2];
    own[n] = shared[n];
    shared[0] = own[n];
}
END
    runs
    for id in load store offset surface-space; do
        counted $id k
        left_alone $id elsewhere
    done
    left_alone kept k
    left_alone kept elsewhere
    genpipe cc --emit-llvm k.cl -o - | genpipe s2s | llvm-dis-22 | grep -q 'datalayout.*-p259:32:32'
}

@test "alignment, volatility and ordering stay" {
    llvm-as-22 <<'END' | genpipe s2s | llvm-dis-22 >promoted.ll
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load volatile i32, ptr addrspace(1) %p, align 2
  store atomic i32 %x, ptr addrspace(1) %p release, align 8
  ret void
}
END
    grep -q 'load volatile i32, ptr addrspace(256) .*, align 2' promoted.ll
    grep -q 'store atomic i32 .* addrspace(256) .* release, align 8' promoted.ll
}

@test "atomic: integers, floats and exchanges, but none of 64 bits, doubles included (a trap)" {
    cat >k.cl <<'END'
// launch: narrow global=8 int[]:0,0,5 ==28,8,6 float[2] ==0,4
kernel void narrow(global int *cells, global float *reals)
{
    atomic_add(cells, get_global_id(0));
    atomic_inc(cells + 1);
    atomic_cmpxchg(cells + 2, 5, 6);
    __atomic_fetch_add(reals + 1, 0.5f, __ATOMIC_RELAXED);
}
// launch: wide global=8 long[2] ==0,0x800000000 double[2] ==0,4
kernel void wide(global long *cells, global double *reals)
{
    atom_add(cells + 1, 1L << 32);
    __atomic_fetch_add(reals + 1, 0.5, __ATOMIC_RELAXED);
}
END
    GENPIPE_DEVICE=skl runs
    counted atomic narrow
    left_alone kept narrow
    left_alone atomic wide
    missed atomic 13 'only 32-bit'
    GENPIPE_DEVICE=skl runs 's2s --disable=atomic' emit
    left_alone atomic narrow
}

@test "block-read, block-write: a sub-group's blocks" {
    cat >k.cl <<'END'
#define COPY(from) intel_sub_group_block_write2(out + 16, intel_sub_group_block_read2(from + 1))
#define KERNEL kernel __attribute__((intel_reqd_sub_group_size(8))) void
// launch: k global=8 local=8 uint[20]:ramp uint[32]:ramp(-15,1) @64=uint{16}:0 ==ramp(-15,1)
KERNEL k(global uint *in, global uint *out) { COPY(in); }
// launch: either global=8 local=8 uint[20]:ramp uint[32]:ramp(-15,1) @64=uint{16}:0 ==ramp(-15,1) int:1
KERNEL either(global uint *in, global uint *out, int n) { COPY((n ? in : out)); }
END
    for device in "${DEVICES[@]}"; do GENPIPE_DEVICE=$device runs; done
    counted block-read k
    counted block-write k
    left_alone block-read either
    # A block is aligned within the buffer, which a surface at the argument would not keep.
    left_alone buffer-offset-elided k
    # trap: promoted blocks are no accesses of unknown origin
    left_alone non-arg-load k
    left_alone non-arg-store k
}

write_offset_kernels() {
    cat >k.cl <<'END'
kernel void forward(global int *p) { p[get_global_id(0) / 4 + 1] = 0x47464509; }
kernel void looping(global int *p) { for (int i = 0; i < (*p & 3) + 2; i++) p[2 * i + 2] |= 128; }
kernel void assumed(global int *p) { int i = *p >> 30; __builtin_assume(i >= 0); p[i] = 0x47464509; }
kernel void backward(global int *p) { p[(*p & 255) - 65] = 0x3F3E3D09; }
kernel void unknown(global int *p) { p[(*p & 255) - 63] = 0x47464509; }
kernel void bytes(global char *p) { p[get_global_id(0)] = 9; }
kernel void wrapping(global int *p) { p[get_global_id(0) / 4 - 1] = 0x3F3E3D09; }
END
    genpipe cc --emit-llvm k.cl -o k.bc
}

@test "buffer-offset, buffer-offset-elided: a pointer into the middle of shared memory" {
    write_offset_kernels
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        genpipe cc k.bc -o k.zebin
        [ "$(changes forward 64) $(changes assumed 64)" = '68=9 68=9' ]
        [ "$(changes looping 64)" = '72=200 80=208' ]
        [ "$(changes backward 64) $(changes wrapping 64)" = '60=9 60=9' ]
        # trap: a char pointer need not be aligned as a surface is
        [ "$(changes bytes 65)" = '65=9 66=9 67=9 68=9' ]
    done
    for kernel in forward looping assumed; do
        counted buffer-offset-elided $kernel
        left_alone buffer-offset $kernel
    done
    for kernel in backward unknown bytes wrapping; do
        counted buffer-offset $kernel
        left_alone buffer-offset-elided $kernel
    done
    missed buffer-offset-elided 4 'may be negative'
    missed buffer-offset-elided 6 'aligned'
}

@test "without the hidden offset only proven accesses are promoted, and with it all can be" {
    write_offset_kernels
    genpipe cc --disable=buffer-offset k.bc -o k.zebin
    [ "$(changes backward 64) $(changes bytes 3)" = '60=9 3=9 4=9 5=9 6=9' ]
    left_alone kept forward
    [ "$(count_of load backward) $(count_of kept backward) $(count_of kept bytes)" = '1 1 1' ]
    genpipe cc --disable=buffer-offset-elided k.bc -o k.zebin
    [ "$(changes forward 64)" = 68=9 ]
    counted buffer-offset forward
}

@test "a sub-buffer needs no hidden offset" {
    cat >k.cl <<'END'
// data: whole=int[64]:ramp(0,0)
// launch: k global=32 whole+128
// launch: check whole int[1] ==32
kernel void k(global int *p) { p[get_global_id(0)] = 1; }
kernel void check(global int *p, global int *out) { for (int i = 0; i < 64; i++) *out += p[i] * (i < 32 ? 100 : 1); }
END
    runs
    counted buffer-offset-elided k
}

@test "assume-positive: only when asked for, and never for an argument that may be unaligned" {
    write_offset_kernels
    through 's2s --assume-positive' emit <k.bc >k.zebin
    [ "$(changes unknown 64) $(changes bytes 1)" = '68=9 1=9 2=9 3=9 4=9' ]
    counted assume-positive unknown
    left_alone buffer-offset unknown
    left_alone assume-positive bytes
    genpipe cc k.bc -o k.zebin
    left_alone assume-positive unknown
}

@test "no-gep: an access at the argument itself" {
    cat >k.cl <<'END'
// launch: direct char[1]:3 ==4
kernel void direct(global char *p) { ++*p; }
// launch: indexed char[2]:3 ==3,4
kernel void indexed(global char *p) { ++p[1]; }
END
    runs
    counted no-gep direct
    left_alone no-gep indexed
    [ "$(changes direct 7)" = 7=8 ]
    runs 's2s --disable=no-gep' emit
    [ "$(count_of kept direct) $(count_of kept indexed)" = '2 0' ]
}

@test "invariant: a load that no store can affect is done once" {
    cat >k.cl <<'END'
#define BODY { out[0] = in[n]; out[1] = in[n] + 1; }
// launch: fixed int[]:5 int[2] ==5,6 int:0
kernel void fixed(constant int *in, global int *out, int n) BODY
// launch: restricted int[]:5 int[2] ==5,6 int:0
kernel void restricted(global int *restrict in, global int *out, int n) BODY
// launch: plain both=int[]:1,5 ==5,6 both int:1
kernel void plain(const global int *in, global int *out, int n) BODY
// launch: written int[]:1,5 ==5,6 int:1
kernel void written(global int *restrict in, int n) { global int *out = in; BODY }
END
    runs
    counted invariant fixed
    counted invariant restricted
    left_alone invariant plain
    left_alone invariant written
    local once
    once=$(figure instructions fixed <k.zebin)
    runs 's2s --disable=invariant' match emit
    left_alone invariant fixed
    [ "$once" -lt "$(figure instructions fixed <k.zebin)" ]
}

@test "non-arg-load, non-arg-store, non-arg-atomic: pointers that come from memory" {
    cat >k.cl <<'END'
#define FAR ((global int *)*(volatile global long *)address)
#define KERNEL(name, work) \
    kernel void name(global long *address, global int *p) { *address = (long)p; work; *address = 0; }
// launch: loads long[1] int[]:3,0 ==3,3
KERNEL(loads, p[1] = *FAR)
// launch: stores long[1] int[1] ==4
KERNEL(stores, *FAR = 4)
// launch: updates long[1] int[1] ==1
KERNEL(updates, atomic_inc(FAR))
constant int table[] = {7, 8};
// launch: traced int[2] int[2] ==8,0 local[8] int:1
kernel void traced(global int *a, global int *b, volatile local int *shared, int n)
{
    volatile int own[2];
    shared[n] = own[n] = table[n];
    *(n ? b : a) = own[n] & shared[n];
    printf("%d\n", n);
}
END
    # trap: private, local and promoted accesses set no flag
    for order in 'printf s2s' 's2s printf'; do
        # shellcheck disable=SC2086 # the words are stages
        runs $order emit
        for case in load:loads store:stores atomic:updates; do
            for kernel in loads stores updates traced; do
                if [[ $kernel == "${case#*:}" ]]; then check=counted; else check=left_alone; fi
                $check "non-arg-${case%:*}" $kernel
            done
        done
    done
    flags() { llvm-readelf-22 -p .ze_info k.zebin | grep -a -o 'kernel_arg_[a-z]*: .' | cut -d ' ' -f 2 | xargs; }
    [ "$(flags)" = '1 0 0 0 1 0 0 0 1 0 0 0' ]
    runs 's2s --disable=non-arg-store' emit
    [ "$(flags)" = '1 1 0 0 1 0 0 1 1 0 1 0' ]
}

@test "each argument's access is recorded" {
    cat >k.cl <<'END'
typedef struct { int values[20]; } Big;
kernel void plain(global int *in, global int *out, global int *both, global int *unused, int n)
{
    *out = *in + (unused != in);
    atomic_add(both, n);
}
kernel void chosen(global Big *a, global Big *b, global Big *to, int n) { *to = *(n ? a : b); }
kernel void escapes(global int *p, global long *out, constant int *c) { *out = (long)p + *c; }
kernel void reads_anywhere(global long *p, global int *out) { *out = *(global int *)*p; }
kernel void writes_anywhere(global long *p, global int *in, constant int *c) { *(global int *)*p = *in + *c; }
END
    genpipe cc k.cl -o k.zebin
    [ "$(access_of plain) $(access_of chosen) $(access_of escapes)" = 'rwb-- rrw- bwr' ]
    [ "$(access_of reads_anywhere) $(access_of writes_anywhere)" = 'rb bbr' ]
    genpipe cc --emit-llvm k.cl -o - | through lower s2s emit >k.zebin
    [ "$(access_of plain)" = bbbb- ]
}

@test "kept: each stateless access says why" {
    cat >k.cl <<'END'
constant int table[] = {7, 8};
// launch: k int[2] ==8,0 int[2] ==0,9 long[1] int:1
kernel void k(global int *a, global int *b, volatile global long *address, int n)
{
    global int *p = n ? a : b;
    for (int i = 0; i < n; i++)
        p[i] = table[n];
    *address = (long)b;
    (*(global int *volatile global *)address)[1] = 9;
    *address = 0;
}
END
    runs
    counted kept k
    missed store 7 'more than one place'
    missed load 7 'variable of the program'
    missed store 9 'loaded from memory'
}

@test "trap, an offset may pass 4 GiB on its way, and only --large-buffers lets it end there" {
    cat >k.cl <<'END'
// launch: k float[]:1,2 ==1,1 long:0x40000000 long:-0x3FFFFFFF
kernel void k(global float *p, long far, long back) { (p + far)[back] = *p; }
END
    runs
    left_alone kept k
    runs 's2s --large-buffers' emit
    left_alone store k
    missed store 2 '4 GiB'
    [[ ${GPU:-} != real ]] || return 0
    run -1 on_gpu "$BUILD/tests/launch" k.zebin 'k float[]:1,2 long:0x40000000 long:1'
    [[ $output == *"not mapped"* ]]
}

@test "trap, a narrow index is sign-extended" {
    genpipe cc --emit-llvm - -o - <<<'kernel void k(void) {}' | genpipe prep | llvm-dis-22 |
        grep '^target' | cat - <(
        cat <<'END'
define spir_kernel void @k(ptr addrspace(1) align 4 %p, i16 %index) {
  %end = getelementptr i32, ptr addrspace(1) %p, i8 2
  %at = getelementptr i32, ptr addrspace(1) %end, i16 %index
  store i32 5, ptr addrspace(1) %at
  ret void
}
!genpipe.stages = !{!0}
!0 = !{!"prep"}
END
    ) | llvm-as-22 | through s2s emit >k.zebin
    on_gpu "$BUILD/tests/launch" k.zebin 'k int[3] ==0,5,0 short:-1'
    counted store k
}

@test "trap, memory intrinsics are promoted, before intrin or after it" {
    cat >k.cl <<'END'
// launch: k uchar[12]:ramp ==0,0,1,2,3,5,6,7,9,9,9,11 uchar[4] ==0,1,2,3 int:4
kernel void k(global uchar *a, global uchar *b, int n)
{
    __builtin_memcpy(b, a, n);
    __builtin_memmove(a + 1, a, n);
    __builtin_memset(a + 8, 9, n - 1);
}
// launch: between same=uchar[6]:ramp ==0,0,1,2,3,5 same int:4
kernel void between(global uchar *a, global uchar *b, int n) { __builtin_memmove(a + 1, b, n); }
END
    runs intrin s2s emit
    left_alone kept k
    runs
    left_alone kept k
    missed store 9 'may overlap'
}

@test "trap, when the binding table is full the arguments in it are still promoted" {
    local parameters='global int *a0' sum=0 buffers=
    for ((i = 1; i < 250; i++)); do
        parameters+=", global int *a$i" sum="*a$i + $sum" buffers+=" int[1]:$i"
    done
    cat >k.cl <<END
// launch: k int[1] ==$((249 * 250 / 2)) $buffers
kernel void k($parameters) { *a0 = $sum; *a249 = 0; }
END
    runs
    [ "$(count_of surface-space k) $(count_of kept k) $(count_of store k)" = '240 10 1' ]
    missed store 2 'binding table is full'
}
