# Checks of a compiled binary against Intel's tools. helpers.bash loads this.

# The devices that the tests and scripts cover: one of each generation.
# shellcheck disable=SC2034 # for those that load this
DEVICES=(tgllp skl dg2)

# The one of DEVICES that stands for the generation of GENPIPE_DEVICE.
generation() {
    case ${GENPIPE_DEVICE:-tgllp} in
    skl | kbl | aml | cfl | whl | cml | apl | bxt | glk) echo skl ;;
    dg2* | acm-* | ats-*) echo dg2 ;;
    *) echo tgllp ;;
    esac
}

has_doubles() {
    [[ $(generation) == skl ]]
}

# The name to give ocloc, to which plain dg2 is a stepping that was never sold.
ocloc_device() {
    local device=${GENPIPE_DEVICE:-tgllp}
    [[ $device != dg2 ]] || device=acm-g10
    echo "$device"
}

# iga ARGUMENT...: iga64, for the device.
iga() {
    local -A platforms=([skl]=9 [tgllp]=12p1 [dg2]=12p71)
    iga64 -p="${platforms[$(generation)]}" "$@"
}

# The kinds of warning that IGC's own code gets on the device.
igc_warnings() {
    sed -n "s/^$(generation): //p" "$ROOT/tests/corpus/igc-warnings.txt"
}

complain() {
    echo "$*" >&2
    return 1
}

# kernels_of ZEBIN: their names, sorted. IGC adds one of its own, which only carries symbols.
kernels_of() {
    llvm-readelf-22 --section-headers --wide "$1" |
        sed -n '/Intel_Symbol_Table_Void_Program/d; s/.*] \.text\.\([^ ]*\) .*/\1/p' | sort
}

# disassemble ZEBIN KERNEL STEM: writes the kernel's bytes to STEM.bin and their text to STEM.asm.
disassemble() {
    llvm-objcopy-22 -O binary --only-section=".text.$2" "$1" "$3.bin" || return
    iga -d "$3.bin" -o "$3.asm" 2>"$3.log" ||
        complain "iga64 cannot disassemble $2: $(head "$3.log")"
}

# assemble ASSEMBLY OUTPUT: prints each kind of warning: the message, and the opcode that got it.
assemble() {
    iga -a -Wall "$1" -o "$2" 2>"$2.log" ||
        complain "iga64 cannot assemble $1: $(grep -A 2 error "$2.log" | head)" || return
    # A warning ends with the instruction, and a caret under it.
    awk 'sub(/^line [0-9.]*: warning: /, "") { message = $0 }
         $1 ~ /^\^/ { print opcode ": " message }
         { sub(/^[ \t]*\([^)]*\)/, ""); opcode = $1 }' "$2.log" | sort -u
}

# The zeroes that pad a kernel are no difference.
same_code() {
    truncate -s ">$(wc -c <"$1")" "$2" && truncate -s ">$(wc -c <"$2")" "$1" && cmp "$1" "$2"
}

check_kernel() {
    local zebin=$1 assembly=$2 kernel=$3 stem=$4/$3
    disassemble "$zebin" "$kernel" "$stem" || return
    awk -v name="$kernel" '/^\/\/ kernel / { wanted = $3 == name } wanted' "$assembly" >"$stem.s"
    assemble "$stem.s" "$stem.assembled" >/dev/null || return
    same_code "$stem.bin" "$stem.assembled" ||
        complain "$kernel: $stem.s assembles to other bytes than the binary's, $stem.asm"
}

# check_binary ZEBIN ASSEMBLY: Intel's loader accepts the binary, and iga64 reads its code and makes
# the same bytes from the assembly, with no kind of warning that IGC's own code does not get.
check_binary() {
    local zebin=$1 assembly=$2 work kernels kernel
    work=$(mktemp -d "${BATS_TEST_TMPDIR:-$BUILD}/assembly.XXXXXX") || return
    ocloc validate -file "$zebin" >"$work/verdict" && grep -q 'is VALID' "$work/verdict" ||
        complain "ocloc does not accept $zebin: $(<"$work/verdict")" || return

    kernels=$(kernels_of "$zebin")
    [[ $kernels && $kernels == "$(sed -n 's|^// kernel ||p' "$assembly" | sort)" ]] ||
        complain "$zebin and $assembly do not hold the same kernels" || return
    for kernel in $kernels; do
        check_kernel "$zebin" "$assembly" "$kernel" "$work" || return
    done

    assemble "$assembly" "$work/whole" >"$work/warnings" || return
    ! grep -v -x -F -f <(igc_warnings) "$work/warnings" >&2 ||
        complain "IGC's code gets no such warning; see $work/whole.log" || return
    rm -r "$work"
}
