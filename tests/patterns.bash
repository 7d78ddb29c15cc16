# For match.bats. A case is some lines of IR, with `;` between them, that compute %r from %a, %b and
# %c. It goes to lower as written, runs on every triple of the given values on each device, and must
# give what lli gives on the host.

# Thirteen of each kind, as bits. The lists for %b and %c are one and two longer, so that 13 * 14 * 15
# work-items see every triple.
ITEMS=2730
declare -gA VALUES=(
    [integers]='0 1 -1 2 -2 31 32 255 0x8000 0xFFFF 0x7FFFFFFF 0x80000000 0x9E3779B9'
    [bounds]='0 -1 127 128 -128 -129 255 256 32767 -32769 65536 0x7FFFFFFF 0x80000000'
    [small]='0 1 -1 2 -2 3 -3 7 255 -256 1000 0x3FFFFFFF -0x40000000'
    # 0, -0, 1, -1, 0.3, -2.5, a denormal, its negation, the largest, 255.5, infinities, NaN
    [floats]='0 0x80000000 0x3F800000 0xBF800000 0x3E99999A 0xC0200000 0x1234 0x80001234 0x7F7FFFFF
        0x437F8000 0x7F800000 0xFF800000 0x7FC00000'
    # The same without -0 and NaN; with -128.5 and 2^31
    [numbers]='0 0xC3008000 0x3F800000 0xBF800000 0x3E99999A 0xC0200000 0x1234 0x80001234 0x7F7FFFFF
        0x437F8000 0x7F800000 0xFF800000 0x4F000000'
    # Where no sum or product is rounded, or is 0 by cancellation of the other sign
    [exact]='0x3F800000 0xBF800000 0x40000000 0xC0400000 0x3F000000 0xBE800000 0x40A00000 0x40E00000
        0xC1300000 0x3FC00000 0x41500000 0xC0200000 0x42C80000'
    [positive]='0x3F800000 0x40000000 0x40800000 0x3F000000 0x3E800000 0x40400000 0x3FC00000 0x3F400000
        0x40A00000 0x3F333333 0x40200000 0x3F8CCCCD 0x40E00000'
)

# given KIND [RESULT_TYPE]: for the cases that follow. The result is by default like the operands.
given() {
    KIND=$1 TYPE=float
    [[ $1 != @(integers|bounds|small) ]] || TYPE=i32
    RESULT=${2:-$TYPE}
}

values_for() {
    local list
    read -r -d '' -a list <<<"${VALUES[$KIND]}" || true
    for value in "${list[@]}" "${list[@]:0:$1}"; do echo $((value & 0xFFFFFFFF)); done
}

# item_code LINES: loads the operands of item %i, and stores its result.
item_code() {
    for name in a b c; do
        echo "%${name}_at = getelementptr i32, ptr addrspace(1) %${name}s, i32 %i"
        echo "%$name = load $TYPE, ptr addrspace(1) %${name}_at"
    done
    echo "${1//;/$'\n'}"
    echo '%r_at = getelementptr i32, ptr addrspace(1) %out, i32 %i'
    echo "store $RESULT %r, ptr addrspace(1) %r_at"
    echo 'ret void }'
}

# add_case EXPECTATION LINES [ASSEMBLY_PATTERN]
add_case() {
    local name=case${#CASES[@]} buffers='' lists='' pointer='ptr addrspace(1)' type=int format=%d,
    local parameters="$pointer %as, $pointer %bs, $pointer %cs, $pointer %out" printed='i32 %r'
    CASES+=("$1") PATTERNS+=("${3:-.}") LINES+=("$2")
    for extra in 0 1 2; do
        local values
        mapfile -t values < <(values_for $extra)
        buffers+=" uint[$ITEMS]:$(IFS=, && echo "${values[*]}")"
        echo "@$name.$extra = addrspace(1) global [$((13 + extra)) x i32] [$(printf 'i32 %s,' "${values[@]}" | sed 's/,$//')]"
        lists+="%at$extra = urem i32 %i, $((13 + extra))"$'\n'
        lists+="%in$extra = getelementptr i32, $pointer @$name.$extra, i32 %at$extra"$'\n'
    done >>host.ll
    [[ $RESULT != float ]] || type=float format=%a, printed='double %wide'
    local heading="launch: $name global=$ITEMS ${TOLERANCE:-} $buffers ${type}[$ITEMS]:77 =="
    cat >>gpu.ll <<END
define spir_kernel void @$name($parameters) {
  %group = call i32 @gen.group_id.ii(i32 0)
  %size = call i32 @gen.local_size.ii(i32 0)
  %lane = call i32 @gen.local_id.ii(i32 0)
  %i = call i32 @gen.mad.iiii(i32 %group, i32 %size, i32 %lane)
$(item_code "$2")
END
    cat >>host.ll <<END
@$name.heading = constant [$((${#heading} + 2)) x i8] c"\\0A$heading\\00"
@$name.format = constant [4 x i8] c"$format\\00"
define void @$name.item($parameters, i32 %i) {
$(item_code "$2")
define void @$name() {
entry:
  call i32 (ptr, ...) @printf(ptr @$name.heading)
  br label %next
next:
  %i = phi i32 [0, %entry], [%later, %next]
  $lists
  call void @$name.item($pointer %in0, $pointer %in1, $pointer %in2, $pointer @out, i32 0)
  %r = load i32, $pointer @out
  %real = bitcast i32 %r to float
  %wide = fpext float %real to double
  call i32 (ptr, ...) @printf(ptr @$name.format, $printed)
  %later = add i32 %i, 1
  %ends = icmp eq i32 %later, $ITEMS
  br i1 %ends, label %end, label %next
end:
  ret void
}
END
}

# applies LINES [PATTERN]: the test's rewrite is counted, and the assembly has that pattern.
applies() { add_case applies "$@"; }

# spares LINES: it is not counted, and the result is right all the same.
spares() { add_case spares "$@"; }

# The fast-math flags would let the host give another answer than the strict one.
host_results() {
    {
        echo 'declare i32 @printf(ptr, ...) @out = addrspace(1) global i32 0'
        sed -E 's/ (fast|contract|reassoc|nnan|ninf|nsz|afn|arcp)\b//g' host.ll
        echo 'define i32 @main() {'
        printf 'call void @case%d()\n' "${!CASES[@]}"
        echo 'ret i32 0 }'
    } | lli-22 -O0 | sed 's/,$//'
}

# The layout is that of prep, and the module says that prep has run.
prepared_module() {
    prepared_target
    echo 'declare i32 @gen.group_id.ii(i32) declare i32 @gen.local_size.ii(i32)'
    echo 'declare i32 @gen.local_id.ii(i32) declare i32 @gen.mad.iiii(i32, i32, i32)'
    echo '!genpipe.stages = !{!0} !0 = !{!"prep"}'
    cat gpu.ll
}

# A case counts only what it has beyond case0, which does nothing but load and store.
check_counts() {
    local id=$1 has_it=$2 base case
    base=$(count_of "$id" case0)
    for case in "${!CASES[@]}"; do
        echo "$GENPIPE_DEVICE, ${CASES[case]}: ${LINES[case]}"
        if [[ $has_it && ${CASES[case]} == applies ]]; then
            counted "$id" "case$case"
            [ "$(count_of "$id" "case$case")" -gt "$base" ]
            awk -v name="case$case" '$2 == "kernel" { wanted = $3 == name } wanted' k.s | grep -q -E -e "${PATTERNS[case]}"
        else
            [ "$(count_of "$id" "case$case")" -le "$base" ]
        fi
    done
}

# With a TOLERANCE, the host's answers become a second output to compare with.
check_results() {
    if [[ ! ${TOLERANCE:-} ]]; then
        on_gpu "$BUILD/tests/launch" --script script k.zebin >/dev/null
        return
    fi
    printf 'kernel void case%d(global uint *a, global uint *b, global uint *c, global uint *out) { out[get_global_id(0)] = a[get_global_id(0)]; }\n' "${!CASES[@]}" >copy.cl
    sed -E 's/uint\[[^ ]* (.*) (([a-z]*\[[0-9]*\]):77) ==(.*)/\3:\4 \1 \2/' script >answers
    sed 's/ ==.*//' script >inputs
    with_ours "$BUILD/tests/launch" --script answers copy.cl >expected
    on_gpu "$BUILD/tests/launch" --script inputs k.zebin >actual
    same_output expected actual
}

start_cases() {
    CASES=() PATTERNS=() LINES=()
    given integers
    spares '%r = xor i32 %a, %b'
}

# check [DEVICE...]: runs the cases on all devices. Only these, if any are named, have the rewrite.
check() {
    local id=${BATS_TEST_DESCRIPTION%%[:,]*}
    host_results >script
    prepared_module | llvm-as-22 -o k.bc
    for device in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE=$device
        through s2s match <k.bc >stream
        genpipe emit <stream >k.zebin
        genpipe emit -S <stream >k.s
        check_counts "$id" "$([[ " ${*:-$device} " != *" $device "* ]] || echo yes)"
        check_results
        assemble k.s k.bin >/dev/null
    done
    if genpipe match --help | grep -q "^  \* $id "; then
        GENPIPE_DEVICE=${1:-dg2}
        through s2s "match --disable=$id" emit <k.bc >k.zebin
        check_counts "$id" ''
        check_results
    fi
}
