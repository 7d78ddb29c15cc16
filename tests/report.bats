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

@test "--summary has a table for each kernel, with the reports' own numbers" {
    genpipe cc k.cl -o k.zebin
    genpipe report --summary k.zebin >summary
    [ "$(grep '^kernel' summary | xargs)" = 'kernel first, for tgllp kernel second, for tgllp' ]
    sed -n '/^kernel second/,$p' summary >second
    read -ra names < <(sed -n 2p second)
    read -ra values < <(sed -n 3p second)
    [ "${#names[@]}" -ge 7 ]
    for i in "${!names[@]}"; do
        [ "${values[i]}" = "$(figure "${names[i]}" second <k.zebin)" ]
    done
    grep -q -E '^  lower +divide-constant +1 +0$' second
    grep -q -E '^  s2s +store +0 +1$' summary
    genpipe cc --emit-llvm k.cl -o - | genpipe s2s | genpipe report --summary | grep -q -E 's2s +load +1'
}

@test "--get gives 0 for a rewrite that never fired, and refuses an unknown name" {
    genpipe cc k.cl -o k.zebin
    [ "$(genpipe report --get divide-constant k.zebin)" = $'0 first\n1 second' ]
    run -1 genpipe report --get divide-konstant k.zebin
    [[ $output == *"'divide-konstant' is neither"* ]]
    run -2 genpipe report --html --summary k.zebin
    run -2 genpipe report k.zebin --get
    run -1 genpipe report --html k.zebin -o k.zebin
}

@test "--html shows source, misses, assembly and pressure, and needs no other file" {
    genpipe cc -g k.cl -o k.zebin
    genpipe report --html k.zebin -o page.html
    grep "data-at='k.cl:6'" page.html | grep -F '*(n ? a + i : b + i) = x;' | grep -q 'class=missed>s2s: no store: '
    grep "data-at='k.cl:5'" page.html | grep -q math.sqt
    [ "$(grep -c '<svg' page.html)" -eq 2 ]
    [ "$(grep -o '<p><i>[0-9]*</i>' <(grep -F '<small>k.cl:' page.html) | wc -l)" -gt 20 ]
    run -1 grep -E 'src=|href=[^#]|url\(|@import' page.html
    # The source's own markup stays text.
    [ "$(grep -c '<script>' page.html)" -eq 1 ]
    grep -q -F '&#60;script&#62;alert(&#34;&#38;&#34;)' page.html
}

@test "--html never shows other source than was compiled, and says what -g would add" {
    genpipe cc -g k.cl -o k.zebin
    genpipe cc k.cl -o plain.zebin
    genpipe report --html plain.zebin >page.html
    grep -q 'Compile with <code>-g' page.html
    grep "data-at='k.cl:6'" page.html | grep -q class=missed
    sed -i '1i // a new line' k.cl
    genpipe report --html k.zebin >page.html
    grep -q 'gone or changed' page.html
    grep "data-at='k.cl:11'" page.html | grep -q '/= 7;'
}

@test "reports of another shape are an error, not a crash" {
    genpipe cc -g k.cl -o k.zebin
    for edit in 's/^kernels:/kernelz:/' 's/^- name:/- nome:/' 's/{id: /{di: /' 's/rewrites: {}/rewrites: []/'; do
        LC_ALL=C sed "$edit" k.zebin >bad.zebin
        for form in --summary --html; do
            run -1 genpipe report "$form" bad.zebin
            [ "$output" = 'genpipe: error: bad.zebin: the reports are truncated or damaged' ]
        done
    done
}

@test "-g places each stage's rewrites at their lines, in a pipe too" {
    cat >lines.cl <<'END'
typedef struct { int of[8]; } Row;
kernel void k(global int *a, global Row *rows, global float *f, int n)
{
    int x = a[n];
    rows[n] = rows[x];
    f[n] = clamp(f[x] + 1, 0.0F, 1.0F);
    x /= 7;
    printf("%d", x);
}
END
    genpipe cc -g lines.cl -o k.zebin
    genpipe report k.zebin >reports
    for place in load:4 memcpy:5 sat-float:6 divide-constant:7 format:8; do
        grep -q -F "{id: ${place%:*}, at: 'lines.cl:${place#*:}', count: 1}" reports
    done
    run -1 grep -E "id: (load|store), at: 'lines.cl:[^456]'" reports
    genpipe report --html k.zebin | grep "data-at='lines.cl:6'" | grep -q 'class=done.*match: sat-float'

    genpipe cc -g --emit-llvm lines.cl -o - | through s2s printf lower match emit | cmp - k.zebin
    genpipe cc --emit-llvm lines.cl -o - | through 's2s -g' match emit | cmp - k.zebin
    genpipe cc lines.cl -o plain.zebin
    cmp -n $(($(wc -c <plain.zebin) - $(genpipe report plain.zebin | wc -c))) plain.zebin k.zebin
    run -1 grep -a -E 'applied|listing' plain.zebin
}
