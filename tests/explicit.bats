# Explicit-SIMD modules. A source in tests/explicit holds its launches, and its "answer:" line says
# whose results are right: "pocl", from the same text as OpenCL C; those of IGC's code for a named
# device, or for "each"; or, without the line, the values that the launches state.

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites
load explicit/module

# shellcheck disable=SC2034 # for rewrites.bash
STAGE=lower
ATTRIBUTES_LAUNCH='attributes int[2] ==7,0 int[4] ==1,2,3,4 int:7'

launch() {
    on_gpu "$BUILD/tests/launch" "$@"
}

# prepare SOURCE STEM: writes the module, and its launches to STEM.script.
prepare() {
    [[ ! -e $2.bc ]] || return 0
    make_module "$1" "$2"
    # PoCL's cache does not notice a change in a header unless it is given the whole text.
    sed -e "/^#include \"elementwise.h\"/{r $EXPLICIT/elementwise.h" -e 'd;}' "$1" >"$2.script"
}

# answer STEM: writes the right output to STEM.expected, unless the launches state it.
answer() {
    local judge
    judge=$(sed -n 's|^// answer: ||p' "$1.script")
    if [[ $judge == pocl && ! -e $1.expected ]]; then
        on_pocl "$BUILD/tests/launch" --options -w "$1.script" >"$1.expected"
    elif [[ $judge == each || ($judge && ! -e $1.expected) ]]; then
        local -x GENPIPE_DEVICE=${judge/each/$GENPIPE_DEVICE}
        igc_compile "$1.bc" "$1.igc"
        launch --script "$1.script" "$1.igc" >"$1.expected"
    fi
}

# is_right NAME: on each device that the module suits. Its binaries are left in NAME.DEVICE. The
# work is done once for all tests.
is_right() {
    local source stem=$BATS_FILE_TMPDIR/$1
    local -x GENPIPE_DEVICE
    source=$(source_of "$EXPLICIT/$1")
    prepare "$source" "$stem"
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        suits_device "$source" || continue
        ln -s -f "$stem.$GENPIPE_DEVICE" .
        [[ ! -e $stem.$GENPIPE_DEVICE.right ]] || continue
        echo "$1 on $GENPIPE_DEVICE"
        answer "$stem"
        genpipe cc "$stem.bc" -o "$stem.$GENPIPE_DEVICE"
        launch --script "$stem.script" "$stem.$GENPIPE_DEVICE" >"$stem.actual"
        [[ ! -e $stem.expected ]] || same_output "$stem.expected" "$stem.actual"
        touch "$stem.$GENPIPE_DEVICE.right"
    done
}

# rewrites ID NAME KERNEL...: on every device, and in none of those that end in _kept.
rewrites() {
    local device kernel
    is_right "$2"
    for device in "${DEVICES[@]}"; do
        for kernel in "${@:3}"; do
            if [[ $kernel == *_kept ]]; then
                left_alone "$1" "$kernel" "$2.$device"
            else
                counted "$1" "$kernel" "$2.$device"
            fi
        done
    done
}

# refused WORDS: the kernel body on stdin gets one line of error with these words, and no output.
refused() {
    { echo 'kernel @k(buffer_t %out, i32 %n) {' && cat && printf 'ret void\n}\n'; } >k.ll
    make_module k.ll k
    run -1 --separate-stderr genpipe cc k.bc -o k.zebin
    # shellcheck disable=SC2154 # set by run
    echo "$stderr"
    [[ $stderr == *error:*$1* && $stderr != *$'\n'* && ! -e k.zebin ]]
}

@test "old-value-dead: only under a predicate that is all true" {
    rewrites old-value-dead rows old_value_dead old_value_kept
}

@test "mem-split: wide, odd and typed messages" {
    rewrites mem-split rows mem_split mem_split_typed mem_split_kept
    rewrites mem-split stated channels_of_24 odd_widths
}

@test "typed-zero-coord: only from the end" {
    rewrites typed-zero-coord rows typed_zero_coord typed_zero_coord_kept
}

@test "load-merge: only a gather with one use, as the new value" {
    rewrites load-merge rows load_merge_select load_merge_region load_merge_kept
}

@test "slm-oword: only on skl" {
    is_right rows
    counted slm-oword slm_oword rows.skl
    left_alone slm-oword slm_oword rows.tgllp
    left_alone slm-oword slm_oword rows.dg2
}

@test "all-any: of integers, and of one lane" {
    rewrites all-any rows all_any all_any_one_lane all_any_kept
    rewrites all-any stated any_of_extended
}

@test "pred-slice, pred-unslice: only shuffles that are slices" {
    rewrites pred-slice rows pred_slice pred_slice_kept
    rewrites pred-unslice rows pred_unslice pred_slice_kept
}

@test "pred-compose: nested and replicated slices" {
    rewrites pred-compose rows pred_compose pred_compose_replicated pred_slice_kept
}

@test "pred-read: from any number of lanes, for any reader" {
    rewrites pred-read rows pred_read_wide pred_read_logic pred_read_select
}

@test "pred-write: of logic, and of a compare" {
    rewrites pred-write rows pred_write pred_write_compare
}

@test "masked-cmp: only under the execution mask" {
    rewrites masked-cmp rows masked_cmp masked_cmp_kept
}

@test "byte-wrregion: only with a predicate" {
    rewrites byte-wrregion rows byte_wrregion byte_wrregion_kept
}

@test "vload, vstore: each thread has its own volatile global" {
    rewrites vload rows vload_vstore
    rewrites vstore rows vload_vstore
}

@test "mul-wide: where no multiplication gives 64 bits" {
    is_right rows
    counted mul-wide mul_wide rows.tgllp
    counted mul-wide mul_wide rows.dg2
}

@test "mul-sat: only of dwords" {
    rewrites mul-sat rows mul_sat mul_sat_kept
}

@test "imad: signed and unsigned" {
    rewrites imad rows imad
}

@test "lzd64: only of qwords" {
    rewrites lzd64 stated lzd64
    rewrites lzd64 rows lzd_kept
}

@test "addc64, subb64: only of qwords, constants included" {
    rewrites addc64 stated addc64
    rewrites subb64 stated subb64
    rewrites addc64 rows carries_kept
    rewrites subb64 rows carries_kept
}

@test "media-id: only dg2 takes them from the group's, and has no colour" {
    is_right ids
    counted media-id media_id ids.dg2
    left_alone media-id media_id ids.skl
    left_alone media-id media_id ids.tgllp
    GENPIPE_DEVICE=dg2 refused llvm.genx.get.color <<'END'
%colour = call i16 @genx.get.color()
%v = insertelement v8i16 zeroinitializer, i16 %colour, i32 0
call void @genx.oword.st(i32 %out, i32 0, v8i16 %v)
END
}

@test "hw-thread-id, logical-thread-id: they are the same on these devices" {
    rewrites hw-thread-id ids hardware_id
    sed 's/llvm.genx.get.hwid/llvm.vc.internal.logical.thread.id/' "$BATS_FILE_TMPDIR/ids.ir" >k.ll
    llvm-as-14 k.ll
    for GENPIPE_DEVICE in "${DEVICES[@]}"; do
        export GENPIPE_DEVICE
        genpipe cc k.bc -o k.zebin
        counted logical-thread-id hardware_id
        launch --script "$EXPLICIT/ids.ll" "ids.$GENPIPE_DEVICE" >expected
        launch --script "$EXPLICIT/ids.ll" k.zebin | same_output expected -
    done
}

@test "dpas-bf16: only sums that are words" {
    is_right bfloats
    counted dpas-bf16 dpas_bf16 bfloats.dg2
    left_alone dpas-bf16 dpas_float bfloats.dg2
}

@test "lower's traps give their right values, and a wild index harms no other value" {
    is_right stated
}

@test "vectors of odd lengths and every element type" {
    is_right vectors
    is_right doubles
}

@test "direct and indirect regions" {
    is_right regions
}

@test "long vectors under variable indices, private arrays and structs by value" {
    is_right variables
}

@test "predicates, scalar branches and spills" {
    is_right predicates
}

@test "SIMD goto and join" {
    is_right flow
}

@test "integer intrinsics on edge values" {
    is_right integers
}

@test "float intrinsics on edge values" {
    is_right reals
}

@test "blocks, gathers and scatters on surfaces, SVM and local memory" {
    is_right memory
}

@test "atomics on surfaces, SVM and local memory" {
    is_right atomics
}

@test "media blocks and typed messages" {
    is_right images
}

@test "LSC messages on every device, and dpas on dg2" {
    is_right lsc
    is_right dpas
}

@test "arguments, ids, barriers and fences" {
    is_right threads
}

@test "a kernel may be described by attributes" {
    llvm-as-14 "$EXPLICIT/attributes.ll" -o k.bc
    genpipe cc k.bc -o k.zebin
    launch k.zebin "$ATTRIBUTES_LAUNCH"
}

@test "it may come as SPIR-V, where a surface is a pointer" {
    sed -e 's/i32 "VCArgumentKind".*"buffer_t" %out/%intel.buffer_rw_t addrspace(1)* %buffer/' \
        -e '/^define/i %intel.buffer_rw_t = type opaque' \
        -e '/^define/i declare i32 @llvm.genx.address.convert.i32.p1(%intel.buffer_rw_t addrspace(1)*)' \
        -e '/^define/a %out = call i32 @llvm.genx.address.convert.i32.p1(%intel.buffer_rw_t addrspace(1)* %buffer)' \
        "$EXPLICIT/attributes.ll" | llvm-as-14 -o k.bc
    llvm-spirv-15 --spirv-ext=+SPV_INTEL_vector_compute --spirv-allow-unknown-intrinsics=llvm.genx \
        k.bc -o k.spv
    genpipe cc k.spv -o k.zebin
    launch k.zebin "$ATTRIBUTES_LAUNCH"
}

@test "Intel's tools accept the binaries" {
    for name in variables dpas; do
        is_right $name
        for GENPIPE_DEVICE in "${DEVICES[@]}"; do
            export GENPIPE_DEVICE
            suits_device "$EXPLICIT/$name.cpp" || continue
            genpipe cc -S "$BATS_FILE_TMPDIR/$name.bc" -o k.s
            check_binary "$name.$GENPIPE_DEVICE" k.s
        done
    done
}

@test "stages may be left out, and opt may run between them" {
    is_right rows
    while IFS='|' read -ra stages; do
        echo "${stages[*]}"
        through "${stages[@]}" <"$BATS_FILE_TMPDIR/rows.bc" >k.zebin
        launch --script "$EXPLICIT/rows.ll" k.zebin | same_output "$BATS_FILE_TMPDIR/rows.expected" -
    done <<'END'
emit
prep|opt -O2|lower|emit
lower|opt -O2|match|emit
END
}

@test "a rounding mode or a kind of argument that would be ignored is refused" {
    sed 's/"VCFunction"/& "VCFloatControl"="48"/' "$EXPLICIT/attributes.ll" >rounding.ll
    run -1 genpipe cc rounding.ll -o k.zebin
    [[ $output == *'error: attributes: '*'rounds to nearest'* ]]
    sed 's/"VCArgumentKind"="2"/"VCArgumentKind"="24"/' "$EXPLICIT/attributes.ll" >kind.ll
    run -1 genpipe cc kind.ll -o k.zebin
    [[ $output == *'error: attributes: argument 1 '* ]]
}

@test "s2s, printf, intrin and match do their work" {
    is_right stages
    [ "$(grep '^[01] ' "$BATS_FILE_TMPDIR/stages.actual")" = $'0 1.5 0,1,2,3\n1 1.5 4,5,6,7' ]
    # shellcheck disable=SC2034 # for rewrites.bash
    while read -r STAGE id kernel; do
        rewrites "$id" stages "$kernel"
    done <<'END'
s2s load pointers
s2s store pointers
s2s atomic pointers
printf call prints
intrin memcpy copies
intrin memset-loop copies
match mad patterns
match min-max patterns
END
}

@test "an intrinsic that is unknown, or that the device lacks, is refused by name" {
    refused llvm.genx.no.such.thing <<<'call void @genx.no.such.thing(i32 %n)'
    refused llvm.genx.oword.steal <<<'call void @genx.oword.steal(i32 %out, i32 0, v4i32 splat(1))'
    refused llvm.genx.dpas.nosrc0 <<'END'
%v = call v8i32 @genx.oword.ld(i32 0, i32 %out, i32 0)
%r = call v8i32 @genx.dpas.nosrc0(v64i32 splat(1), v8i32 %v, i32 17303560)
call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
END
    GENPIPE_DEVICE=dg2 refused llvm.genx.dpasw <<'END'
%v = call v8i32 @genx.oword.ld(i32 0, i32 %out, i32 0)
%r = call v8i32 @genx.dpasw.nosrc0(v64i32 splat(1), v8i32 %v, i32 17303560)
call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
END
}

@test "a volatile access to a vector is refused" {
    refused 'a volatile access' <<'END'
%p = inttoptr i32 %n to v8i32 addrspace(3)*
%v = load volatile v8i32, v8i32 addrspace(3)* %p, align 4
call void @genx.oword.st(i32 %out, i32 0, v8i32 %v)
END
}

@test "an intrinsic with wrong operands is refused by name" {
    refused llvm.genx.oword.st <<<'call void @genx.oword.st(i32 %out)'
    refused llvm.genx.rdregioni <<'END'
%v = call v8i32 @genx.oword.ld(i32 0, i32 %out, i32 0)
%r = call v4i32 @genx.rdregioni(v8i32 %v, i32 0, i32 %n, i32 1, i16 0, i32 undef)
call void @genx.oword.st(i32 %out, i32 0, v4i32 %r)
END
    refused llvm.genx.rdregioni <<'END'
%v = call v8i32 @genx.oword.ld(i32 0, i32 %out, i32 0)
%r = call v4i32 @genx.rdregioni(v8i32 %v, i32 0, i32 0, i32 1, i16 0, i32 undef)
call void @genx.oword.st(i32 %out, i32 0, v4i32 %r)
END
}

@test "the manual lists exactly the intrinsics that these modules use" {
    for source in "$EXPLICIT"/*.{cpp,ll}; do
        name=$(basename "${source%.*}")
        [[ $name == attributes ]] || prepare "$source" "$BATS_FILE_TMPDIR/$name"
    done
    sed -n -E '/^declare/{s/\.(v[0-9]+[if][0-9]+|[ifp][0-9]+)[.(].*/(/; s/.*@llvm\.genx\.([^(]*)\(.*/\1/p}' \
        "$BATS_FILE_TMPDIR"/*.ir | cat - <(echo address.convert) | sort -u >used
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^## Intrinsics/,/^## /s/^|[^|]*|\([^|]*\)|.*/\1/p' "$ROOT/docs/explicit.md" |
        grep -o '`[a-z0-9.,{}]*`' | tr -d '`' >patterns
    eval "printf '%s\n' $(xargs <patterns)" | sort | diff used -
}

@test "the realistic kernels give PoCL's results" {
    for kernel in $(realistic_kernels); do
        script=$EXPLICIT/kernels/$kernel.cl
        make_module "$(source_of "${script%.cl}")" k
        on_pocl "$BUILD/tests/launch" "$script" >expected
        for GENPIPE_DEVICE in "${DEVICES[@]}"; do
            export GENPIPE_DEVICE
            suits_device "$script" || continue
            echo "$kernel on $GENPIPE_DEVICE"
            genpipe cc k.bc -o k.zebin
            launch --script "$script" k.zebin | same_output expected -
        done
    done
}
