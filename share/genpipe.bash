# Assertions on your own kernels, for bats. docs/bats.md explains them.
#
#     load "$(genpipe path genpipe.bash)"

command -v genpipe >/dev/null || PATH=$PATH:$(cd "${BASH_SOURCE[0]%/*}/../../bin" && pwd)
eval "$(genpipe env)"

genpipe_fail() {
    echo "$*" >&2
    return 1
}

# kernel_figure FILE KERNEL NAME: prints a figure, such as simd, or how often a rewrite fired.
kernel_figure() {
    local values value name
    (($# == 3)) || genpipe_fail "usage: kernel_figure FILE KERNEL NAME" || return
    values=$(genpipe report --get "$3" -- "$1") || return
    while read -r value name; do
        [[ $name != "$2" ]] || { echo "$value" && return; }
    done <<<"$values"
    genpipe_fail "$1 has no kernel '$2'"
}

# assert_figure FILE KERNEL NAME OPERATOR NUMBER: the operator is one of test's, such as -le.
assert_figure() {
    local value
    (($# == 5)) || genpipe_fail "usage: assert_figure FILE KERNEL NAME OPERATOR NUMBER" || return
    value=$(kernel_figure "$1" "$2" "$3") || return
    test "$value" "$4" "$5" || genpipe_fail "$1: $2: $3 is $value, which is not $4 $5"
}

# assert_rewrite FILE KERNEL ID [COUNT]: it fired, or did so just that often.
assert_rewrite() {
    if (($# > 3)); then assert_figure "$1" "$2" "$3" -eq "$4"; else assert_figure "$@" -gt 0; fi
}

# refute_rewrite FILE KERNEL ID
refute_rewrite() {
    assert_figure "$@" -eq 0
}

# assert_no_spills FILE KERNEL
assert_no_spills() {
    assert_figure "$@" spill_bytes -eq 0
}

# assert_simd_at_least FILE KERNEL WIDTH
assert_simd_at_least() {
    assert_figure "$1" "$2" simd -ge "$3"
}

# simulate ZEBIN LAUNCH...: runs kernels on the device that the binary is for, and prints the
# buffers that they change.
simulate() {
    local device
    device=$(genpipe report -- "$1" | sed -n 's/^device: //p')
    [[ $device ]] && genpipe sim -d "${device##*$'\n'}" -- genpipe launch -- "$@"
}

# assert_simulates ZEBIN LAUNCH... <EXPECTED: what simulate prints, without its headings.
assert_simulates() {
    local expected actual
    expected=$(cat) && actual=$(simulate "$@") || return
    diff -u --label expected --label simulated <(echo "$expected") <(grep -v '^== ' <<<"$actual") >&2
}
