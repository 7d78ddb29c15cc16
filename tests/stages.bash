# Shared by the tests of the compiler (`load stages`, after `load helpers`).

export GENPIPE_CHECK=1
KERNELS=$ROOT/tests/kernels
# shellcheck disable=SC2034 # for the files that load this one
STAGES=(prep s2s printf intrin lower match emit)

# through STAGE...: pipes stdin through the stages. A word may hold options, or be `opt OPTIONS`.
through() (
    set -o pipefail
    read -ra words <<<"$1"
    if [[ ${words[0]} == opt ]]; then
        words[0]=opt-22
    else
        words=(genpipe "${words[@]}")
    fi
    if (($# > 1)); then "${words[@]}" | through "${@:2}"; else "${words[@]}"; fi
)

# front_end FILE [OPTION...]: the bitcode of a file of tests/kernels, with its own build options.
front_end() {
    local options
    read -ra options < <(sed -n 's|^// options:||p' "$KERNELS/$1" && echo)
    genpipe cc --emit-llvm "${options[@]}" "${@:2}" "$KERNELS/$1" -o -
}

# The triple and the data layout that prep leaves, as lines of IR.
prepared_target() {
    genpipe cc --emit-llvm - -o - <<<'kernel void k(void) {}' | genpipe prep | llvm-dis-22 | grep '^target'
}

# run_binary FILE ZEBIN: runs the launches of a file of tests/kernels on a ready binary.
run_binary() {
    on_gpu "$BUILD/tests/launch" --script "$KERNELS/$1" "$2"
}

# pocl_output FILE: the path of PoCL's results, which many builds of the file are compared with.
pocl_output() {
    local saved=$BATS_RUN_TMPDIR/$1.pocl
    if [[ ! -e $saved ]]; then
        # PoCL's cache does not notice a change in a header unless it is given the whole text.
        sed -e "/^#include \"each.h\"/{r $KERNELS/each.h" -e 'd;}' "$KERNELS/$1" >"$saved.cl"
        on_pocl "$BUILD/tests/launch" --options -w "$saved.cl" >"$saved.$$" || return
        mv "$saved.$$" "$saved"
    fi
    echo "$saved"
}

# binary_agrees FILE ZEBIN: the binary gives what PoCL makes of the file.
binary_agrees() {
    local expected
    expected=$(pocl_output "$1") && run_binary "$1" "$2" >"$2.out" &&
        same_output "$expected" "$2.out"
}

# figure NAME KERNEL: from the reports of the stream or zebin on stdin, that kernel's last such number.
figure() {
    genpipe report | awk -v name="$1:" -v kernel="$2" '
        $1 == "-" && $2 == "name:" { current = $3 }
        { gsub(/[{},]/, " ") }
        current == kernel { for (i = 1; i < NF; i++) if ($i == name) found = $(i + 1) }
        END { if (found == "") exit 1; print found }'
}
