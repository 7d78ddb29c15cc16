# Good input in the forms that it comes in: from editors, from odd folders and from older clangs.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >clean.cl <<'END'
// A comment.
#define TWICE(x) \
    (2 * (x))
kernel void k(global int *a)
{
    a[get_global_id(0)] = TWICE(*a);
    printf("%d\n", *a);
}
END
}

# as_clean ARGUMENT...: cc gives the code that it makes of clean.cl. INPUT names its stdin.
as_clean() {
    [[ -e clean.s ]] || genpipe cc -S clean.cl -o clean.s
    genpipe cc -S "$@" -o - <"${INPUT:-/dev/null}" | cmp - clean.s
    genpipe cc -g "$@" -o - <"${INPUT:-/dev/null}" | genpipe report --summary >/dev/null
}

@test "source with CRLF, CR, a BOM, Latin-1 or no final newline" {
    sed 's/$/\r/' clean.cl >crlf.cl
    tr '\n' '\r' <clean.cl >cr.cl
    sed '1s/^/\xef\xbb\xbf/' crlf.cl >bom.cl
    LC_ALL=C sed 's|;$|; // Gr\xf6\xdfe|' clean.cl >latin.cl
    head -c -1 clean.cl >unended.cl
    for name in crlf cr bom latin unended; do
        as_clean $name.cl
        INPUT=$name.cl as_clean -
    done
}

@test "source in UTF-16 is refused by name" {
    iconv -t UTF-16 clean.cl >wide.cl
    run -1 genpipe cc wide.cl -o k.zebin
    [[ $output == *UTF-16* && ! -e k.zebin ]]
}

@test "spaces, quotes and other bytes in paths and in -D values" {
    for folder in 'my kernels' "it's \"here\"" $'Gr\xf6\xdfe' $'two\nlines' "a: #b \$(c)*"; do
        mkdir "$folder"
        cp clean.cl "$folder/the text.h"
        echo '#include <the text.h>' >"$folder/k 1.cl"
        as_clean -I "$folder" "$folder/k 1.cl"
        genpipe cc -I "$folder" "$folder/k 1.cl" -o "$folder/k 1.zebin"
        genpipe report "$folder/k 1.zebin" | grep -q 'name: k$'
    done
    sed 's/"%d\\n"/FORMAT/; s/TWICE(\*a)/VALUE/' clean.cl >macros.cl
    as_clean -D 'FORMAT="%d\n"' "-DVALUE=('c' - 'a') * *a" macros.cl
}

@test "source without kernels gives a binary without kernels" {
    for text in '// nothing' 'int f(int x) { return x; }' ' '; do
        genpipe cc - -o k.zebin <<<"$text"
        genpipe report k.zebin | tail -1 | grep -x 'kernels: \[\]'
    done
}

@test "kernels whose names YAML would take for something else run by those names" {
    for name in yes No null on y e1 _0x1 'Größe' a\$b; do
        echo "kernel void $name(global int *off) { *off = 7; }"
        launches+=("$name int[1] ==7")
    done >k.cl
    genpipe cc k.cl -o k.zebin
    on_gpu "$BUILD/tests/launch" k.zebin "${launches[@]}"
    for name in yes No null on y; do
        genpipe report k.zebin | grep -q -x -e "- name: '$name'"
    done
}

@test "compiles that run at once give the bytes of one alone" {
    genpipe cc -w "$KERNELS/flow.cl" -o alone
    seq 6 | xargs -P 6 -I N env MALLOC_PERTURB_=N0 genpipe cc -w "$KERNELS/flow.cl" -o together.N
    for file in together.{1..6}; do
        cmp alone "$file"
    done
}

# Debian 12 has no clang 17, 18, 20 or 21. They take part if they are on PATH.
@test "bitcode from clang 14 to 22 gives what PoCL makes of the source" {
    cat >objects.cl <<'END'
// launch: objects global=4 local=4 image2d(RGBA,UNSIGNED_INT8,4,1):ramp int[8]:ramp int[4]
kernel void objects(read_only image2d_t image, global int *from, global int *to)
{
    const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    local int copied[8];
    event_t event = async_work_group_copy(copied, from, 4, 0);
    event = async_work_group_strided_copy(copied + 4, from, 4, 2, event);
    wait_group_events(1, &event);
    int i = get_global_id(0);
    to[i] = copied[7 - i] * copied[i] + read_imageui(image, nearest, (int2)(i + 1, 0)).y;
}
END
    cp "$KERNELS/pipe.cl" .
    for file in objects.cl pipe.cl; do
        on_pocl "$BUILD/tests/launch" $file >expected
        for version in 14 15 16 19 22 $(compgen -c clang- | sed -n -E 's/^clang-(17|18|20|21)$/\1/p'); do
            for options in -O0 '-O2 -g'; do
                echo "$file, clang-$version $options"
                # shellcheck disable=SC2086 # they are words
                "clang-$version" -target spir64 -w $options -c -emit-llvm $file -o k.bc
                genpipe cc k.bc -o k.zebin
                on_gpu "$BUILD/tests/launch" --script $file k.zebin >actual
                same_output expected actual
            done
        done
    done
}

@test "memory may be written as one type and read as another" {
    cat >k.cl <<'END'
// launch: k global=1 uint[12]:ramp int:0
kernel void k(global uint *x, int n)
{
    uint own[4] = {5, 1, 2, 3};
    x[0] = 1;
    ((global float *)x)[n] = 2.0f;
    x[1] = x[0];
    ((ushort *)own)[n + 1] = 7;
    x[2] = own[0];
    vstore2((uint2)1, 2, x);
    vstore2((float2)4.0f, n + 2, (global float *)x);
    vstore2(vload2(2, x) + 1, 3, x);
}
END
    run with_ours "$BUILD/tests/launch" k.cl
    [[ $output == *": $((0x40000000)) $((0x40000000)) $((0x70005)) 3 $((0x40800000)) $((0x40800000)) $((0x40800001)) $((0x40800001))"* ]]
}
