# printf: what Intel's runtime prints from the records, and the warnings.

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites
load sources

# prints: the kernels of k.cl print the lines of stdin.
prints() {
    runs 'printf -w' s2s match emit && grep -v '^== ' printed | diff - <(cat <&3)
} 3<&0

# warnings [OPTION...]: what the stage says of k.cl.
warnings() {
    { genpipe cc -w --emit-llvm k.cl -o - | genpipe printf "$@" >stream; } 2>&1
}

@test "call, format, arg-scalar: numbers at their limits" {
    cat >k.cl <<'END'
// launch: k int[1]:9 ==0 int:-2147483648 long:-9223372036854775808 float:-0.0 float:inf
kernel void k(global int *result, int i, long l, float zero, float infinity)
{
    *result = printf("%d %u %hhd %hx %ld %lu %c\n", i, ~i, (char)~i, (short)~i, l, ~l, 'a');
    printf("%f %g %e\n", zero, -infinity, FLT_MIN / 4 + zero);
}
// launch: silent int[1] ==1
kernel void silent(global int *result) { *result = 1; }
END
    for device in tgllp skl; do
        GENPIPE_DEVICE=$device runs
        grep -q -x -e '-2147483648 2147483647 -1 ffff -9223372036854775808 9223372036854775807 a' printed
        grep -q -x -e '-0.000000 -inf 2.938736e-39' printed
    done
    for id in call format arg-scalar; do counted $id k; done
    for id in arg-{vector,string,pointer,half,demote} excess-args to-buffer; do left_alone "$id" k; done
    left_alone call silent
}

@test "arg-vector: small elements are packed, with a dword reserved for each (a trap)" {
    cat >k.cl <<'END'
// launch: k changes=none char:-1
kernel void k(char c)
{
    printf("%v4hhd|%v3hd|%v2hld|%v2ld|%.1v2hlf|%d\n", (char4)(c, 2, 3, -128), (short3)(c, 5, 32767),
           (int2)(c, 6), (long2)(c, LONG_MAX), (float2)(c, 0.5f), 7);
}
END
    prints <<<'-1,2,3,-128|-1,5,32767|-1,6|-1,9223372036854775807|-1.0,0.5|7'
    counted arg-vector k
}

@test "arg-string, arg-pointer: the conversion decides, not the value (a trap)" {
    cat >k.cl <<'END'
// launch: strings changes=none int:1
kernel void strings(int n) { printf("%s %s %s\n", "abc" + 1, "abc" + n, n ? "yes" : "no"); }
// launch: pointers ulong[1]
kernel void pointers(global ulong *address)
{
    constant char *text = "abc";
    printf("%p %#lx\n", text, *address = (ulong)text);
}
END
    runs
    grep -q -x 'bc bc yes' printed
    read -r pointer number < <(grep '^0x' printed)
    ((pointer == number && number > 0))
    counted arg-string strings
    left_alone arg-pointer strings
    counted arg-pointer pointers
    left_alone arg-string pointers
}

@test "arg-half: a half prints as it was rounded (a trap)" {
    cat >k.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(float x)
{
    printf("%f %v2hf\n", (half)x, __builtin_convertvector((float2)(x, -x), half2));
}
END
    clang-22 -target spir64 -w -c -emit-llvm k.cl -o k.bc
    for device in tgllp skl; do
        genpipe emit -d $device <k.bc >k.zebin
        GENPIPE_DEVICE=$device on_gpu "$BUILD/tests/launch" k.zebin 'k changes=none float:0.1' |
            grep -x -e '0.099976 0.099976,-0.099976'
        counted arg-half k
    done
}

@test "arg-demote: only on a device without doubles" {
    clang-22 -target spir64 -x cl -c -emit-llvm - -o k.bc <<'END'
kernel void k(float x) { printf("%.9f %.9f %.9f\n", x, 0.1, x > 0 ? x : 0.5); }
END
    for case in skl:0.100000000 dg2:0.100000001; do
        export GENPIPE_DEVICE=${case%:*}
        genpipe emit <k.bc >k.zebin
        on_gpu "$BUILD/tests/launch" k.zebin 'k changes=none float:0.25' |
            grep -x "0.250000000 ${case#*:} 0.250000000"
        [[ $GENPIPE_DEVICE == dg2 ]] || left_alone arg-demote k
    done
    counted arg-demote k
}

@test "excess-args: are dropped, and missing ones print as zero" {
    cat >k.cl <<'END'
// options: -w
// launch: many changes=none int:5
kernel void many(int n) { printf("%d%%\n", n, 6, "seven"); printf("end\n"); }
// launch: few changes=none int:5
kernel void few(int n)
{
    printf("%d %d %.1f %s\n", n);
    printf(n ? "%d %d\n" : "%d\n", n);
    printf("%s end\n", n);
}
END
    prints <<'END'
5%
end
5 0 0.0 (null)
5 0
(null) end
END
    counted excess-args many
    left_alone excess-args few
}

@test "trap, a format may be a constant expression, or go round a cycle of phis" {
    cat >k.ll <<'END'
target triple = "spir64"
@first = private addrspace(2) constant [8 x i8] c"..a %d\0A\00"
@second = private addrspace(2) constant [3 x i8] c"b\0A\00"
@empty = private addrspace(2) constant [1 x i8] zeroinitializer
declare i32 @printf(ptr addrspace(4), ...)
define spir_kernel void @k(i32 %n) {
entry:
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(2) @empty to ptr addrspace(4)))
  br label %round
round:
  %i = phi i32 [0, %entry], [%next, %round]
  %one = phi ptr addrspace(2) [getelementptr (i8, ptr addrspace(2) @first, i64 2), %entry], [%other, %round]
  %other = phi ptr addrspace(2) [@second, %entry], [%one, %round]
  %format = addrspacecast ptr addrspace(2) %one to ptr addrspace(4)
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %format, i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %round, label %done
done:
  ret void
}
END
    genpipe cc k.ll -o k.zebin
    [ "$(on_gpu "$BUILD/tests/launch" k.zebin 'k changes=none int:3' | grep -v '^==' | xargs)" = 'a 0 b a 2' ]
}

@test "overflow: a full buffer keeps its whole records, and later calls return -1 (a trap)" {
    cat >k.cl <<'END'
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
    echo "// launch: full global=32 int[3] ==$fit,$((8192 - fit)),0" >>k.cl
    runs
    [ "$(grep -c -x -E '((1,){15}1 ?){4}' printed)" -eq "$fit" ]
    [ "$(wc -l <printed)" -eq $((fit + 2)) ]
    counted overflow full
}

@test "to-buffer: a record may end at the size, and a counter near 2^32 does not wrap (traps)" {
    cat >k.cl <<'END'
int __builtin_IB_printf_to_buffer(global char *, global char *, int, ...);
// The formats' addresses differ from run to run, so only their presence is kept.
// launch: k uint[8] ==0,1,1,3,77,0,0,0 uint[]:4 ==20 int:20 int[1]:9 ==0
// launch: k uint[8] ==0,1,1,0,0,0,0,0 uint[]:4 ==19 int:19 int[1]:9 ==-1
// launch: k global=8 uint[8] ==0 uint[]:0xFFFFFFF8 ==32 int:32 int[8]:9 ==-1
// launch: k uint[8] ==0 uint[]:4 ==0 int:-1 int[1]:9 ==-1
kernel void k(global uint *buffer, global uint *counter, int size, global int *result)
{
    result[get_global_id(0)] =
        __builtin_IB_printf_to_buffer((global char *)buffer, (global char *)counter, size, "%d", 77);
    buffer[1] = buffer[2] = buffer[1] || buffer[2];
}
END
    runs
    runs printf s2s emit
    counted to-buffer k
    left_alone call k
    genpipe cc --emit-llvm k.cl -o - | genpipe printf | llvm-dis-22 | grep -q 'store i32 77.*nontemporal'
}

@test "a format that its arguments do not fit gets one warning, with its line" {
    cat >k.cl <<'END'
static void say(constant char *format, float x) { printf(format, x); }
kernel void k(global int *p, int n, float x)
{
    say("%d\n", x);
    for (int i = 0; i < 3; i++)
        printf("%d\n", get_global_id(0));
    printf("%f %s %p\n", n, n, n);
    printf("%v4hld %v2hhd\n", (int2)n, (int2)n);
    printf(n ? "%d\n" : "%d %d\n", n);
    printf("%d\n", n, n);
    printf("%*d\n", n);
    printf("%-8.3f %hhu %lx %v4hlf %v2d %s %p %c 100%%\n", x, n, 1L, (float4)x, (int2)n, "", p, 'a');
}
END
    warnings | sed -E 's/^k.cl:([0-9]+):[0-9]+: warning:/\1:/' | diff - <(cat <<'END'
1: '%d' does not fit its argument, a float
6: '%d' does not fit its argument, a 64-bit integer
7: '%f' does not fit its argument, a 32-bit integer
7: '%s' does not fit its argument, a 32-bit integer
7: '%p' does not fit its argument, a 32-bit integer
8: '%v4hld' does not fit its argument, a vector of 2 32-bit integers
8: '%v2hhd' does not fit its argument, a vector of 2 32-bit integers
9: the format has more conversions (2) than the call has arguments (1)
10: the format has fewer conversions (1) than the call has arguments (2)
11: '%*d' is not a conversion of OpenCL's printf
END
    )
    [ -z "$(warnings -w)" ]
    run -1 warnings -Werror
    [ "$output" = "k.cl:1:51: error: '%d' does not fit its argument, a float" ]
    [ ! -s stream ]
}
