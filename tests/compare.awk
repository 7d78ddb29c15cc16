# Compares two outputs of tests/launch: awk -f compare.awk EXPECTED ACTUAL. They must be the same
# text, except that finite floats may differ by any tolerance in their launch's heading.

function magnitude(x) {
    return x < 0 ? -x : x
}

function unit_in_last_place(x, type,    power, smallest) {
    smallest = type ~ /^double/ ? 2 ^ -1022 : type ~ /^half/ ? 2 ^ -14 : 2 ^ -126
    for (power = 1; power * 2 <= x; power *= 2)
        ;
    while (power > x && power > smallest)
        power /= 2
    return power / (type ~ /^double/ ? 2 ^ 52 : type ~ /^half/ ? 2 ^ 10 : 2 ^ 23)
}

function is_close(want, got, type,    error, size, ulps) {
    if (!has_tolerance || type !~ /^(half|float|double)\[/ || (want got) ~ /nan|inf/)
        return 0
    error = magnitude(want - got)
    size = magnitude(want + 0)
    ulps = int(error / unit_in_last_place(size, type) + 0.5)
    return ("ulp" in tolerance && ulps <= tolerance["ulp"]) ||
           ("rel" in tolerance && error <= tolerance["rel"] * size) ||
           ("abs" in tolerance && error <= tolerance["abs"])
}

function is_same_row(line,    want, i) {
    if (split(line, want) != NF || want[1] != $1 || want[2] != $2 || $2 !~ /^[a-z]+\[[0-9]+\]:$/)
        return 0
    for (i = 3; i <= NF; i++)
        if (want[i] "" != $i "" && !is_close(want[i], $i, $2))
            return 0
    return 1
}

# A kernel's printf shows the sign of a NaN, which OpenCL leaves open.
function without_nan_signs(text) {
    gsub(/-nan/, "nan", text)
    return text ""
}

function read_heading(    i, pair) {
    heading = $0
    shown = 0
    has_tolerance = NF > 2
    split("", tolerance)
    for (i = 3; i <= NF; i++) {
        split($i, pair, "=")
        tolerance[pair[1]] = pair[2] + 0
    }
}

# Shows the first few differences of each launch.
function differ(want, got) {
    failed = 1
    if (!shown)
        print heading
    if (++shown <= 4)
        printf "expected: %s\n     got: %s\n", want, got
}

BEGIN {
    expected = ARGV[1]
    ARGV[1] = ""
}

$1 == "==" {
    read_heading()
}

{
    if ((getline line <expected) <= 0)
        differ("(the end)", $0)
    else if (without_nan_signs(line) != without_nan_signs($0) && !is_same_row(line))
        differ(line, $0)
}

END {
    if ((getline line <expected) > 0 || !NR)
        differ(line, "(the end)")
    exit failed
}
