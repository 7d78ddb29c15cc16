# -g, and the forms in which `genpipe report` shows what the stages did.

bats_require_minimum_version 1.5.0
load helpers
load stages

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >k.cl <<'END'
kernel void first(global float *a, global float *b, int n)
{
    size_t i = get_global_id(0);
    float x = a[i];
    x = native_sqrt(x); // </td><script>alert("&")</script>
    *(n ? a + i : b + i) = x;
}

kernel void second(global int *a, int n)
{
    a[get_global_id(0)] /= 7;
}
END
}

# line_of PATTERN: the source line under which the listing on stdin first has such an instruction.
line_of() {
    awk -v pattern="$1" '/^\/\// { line = $0; next } $0 ~ pattern { print line; exit }'
}

@test "-g -S puts each instruction under its source line, and changes no code" {
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        genpipe cc -g -S k.cl -o k.s
        [[ $(line_of math.sqt <k.s) == '// k.cl:5: x = native_sqrt(x); '* ]]
        grep -q -x -F '// k.cl:11: a[get_global_id(0)] /= 7;' k.s
        genpipe cc k.cl -o k.zebin
        check_binary k.zebin k.s
    done
}

@test "-g -S takes source with CRLF and a BOM, and source that is gone" {
    genpipe cc -g -S k.cl -o clean.s
    sed -i -e 's/$/\r/' -e '1s/^/\xef\xbb\xbf/' k.cl
    genpipe cc -g -S k.cl -o - | cmp - clean.s
    genpipe cc --emit-llvm k.cl -o k.bc
    rm k.cl
    [ "$(genpipe emit -g -S <k.bc | line_of math.sqt)" = '// k.cl:5:' ]
}

@test "a listing's pressure passes its room just where the kernel spills" {
    cat >many.cl <<'END'
kernel void many(volatile global int *a)
{
    int v[20];
#pragma unroll
    for (int i = 0; i < 20; i++)
        v[i] = a[get_global_id(0) + i];
#pragma unroll
    for (int i = 0; i < 20; i++)
        a[get_global_id(0)] = v[i];
}
END
    genpipe cc --emit-llvm many.cl -o k.bc
    room_and_peak() {
        genpipe emit -g -S "$@" <k.bc |
            awk '/^\/\/ room/ { room = $4 } /^\/\*/ && $2 > peak { peak = $2 } END { print room, peak }'
    }
    read -r room peak < <(room_and_peak --simd 16)
    ((peak >= 40 && peak <= 48 && room > peak)) # 20 values of two registers, and an address
    [ "$(genpipe emit --simd 16 <k.bc | figure spill_bytes many)" -eq 0 ]
    read -r room peak < <(room_and_peak --simd 16 --vectors 16)
    ((peak >= 40 && room == 32))
    [ "$(genpipe emit --simd 16 --vectors 16 <k.bc | figure spill_bytes many)" -gt 0 ]
}
