# Runs LLVM IR on the GPU and under lli, and compares (`load lli`, after `load stages`). The binary
# stays in k.zebin.

# gpu_gives_host_results MODULE WORK_ITEMS: k.zebin leaves what @item of that file leaves under lli.
gpu_gives_host_results() {
    local expected
    expected=$(cat "$KERNELS/on_host.ll" "$1" | lli-22 -O0) || return
    echo "launch: items global=$2 local=64 ulong[16384] ==${expected%,}" >script
    on_gpu "$BUILD/tests/launch" --script script k.zebin >/dev/null
}

# agrees_with_lli STAGE...: for the module on stdin, which defines @item.
agrees_with_lli() {
    cat >item.ll
    cat "$KERNELS/on_gpu.ll" item.ll | llvm-as-22 | through "$@" >k.zebin &&
        gpu_gives_host_results item.ll 64
}

# A line "= TYPE: INSTRUCTION" stores its value, every NaN alike. Lines that start with @ or declare
# go to globals.ll.
expand_results() {
    awk '
        /^(@|declare)/ { print >"globals.ll"; next }
        $1 != "=" { print; next }
        {
            type = substr($0, index($0, "=") + 2)
            code = substr(type, index(type, ":") + 1)
            sub(/:.*/, "", type)
            value = "%r" ++n
            print value " =" code
            truth = type
            if (sub(/half|float|double/, "i1", truth)) {
                print value ".known = fcmp oeq " type " " value ", " value
                nan = type ~ /</ ? "splat (" substr(type, index(type, "x ") + 2) : ""
                sub(/>/, " ", nan)
                nan = nan "0x7FF8000000000000" (nan ? ")" : "")
                print value ".one = select " truth " " value ".known, " type " " value ", " type " " nan
                value = value ".one"
            }
            print value ".at = getelementptr i64, ptr addrspace(1) %out, i64 " slot + 0
            print "store " type " " value ", ptr addrspace(1) " value ".at, align 8"
            slot += type ~ /<|i1[0-9][0-9]/ ? 4 : 1
        }
        END { exit slot > 64 }'
}

# computes_as_lli [STAGE...]: stdin is the body of a kernel, `items`, which prep does not touch. It
# runs for each pair of the edge values of edges.ll, and has 512 bytes at %out. ALSO_DONE names
# another stage that is not to run.
computes_as_lli() {
    : >globals.ll
    { sed -n '/^ /p' "$KERNELS/edges.ll" && cat; } | expand_results >body.ll || return
    grep '^@' "$KERNELS/edges.ll" >>globals.ll
    cat globals.ll - >item.ll <<END
define void @pair(i32 %i, ptr addrspace(1) %out) {
$(<body.ll)
  ret void
}
define void @item(i64 %item, ptr addrspace(1) %out) {
  %short = trunc i64 %item to i32
  %first = mul i32 %short, 4
$(for k in 0 1 2 3; do
        echo "%i$k = add i32 %first, $k"
        echo "%out$k = getelementptr [64 x i64], ptr addrspace(1) %out, i32 $k"
        echo "call void @pair(i32 %i$k, ptr addrspace(1) %out$k)"
    done)
  ret void
}
END
    (($#)) || set -- s2s match emit
    cat - globals.ll <<END | llvm-as-22 | through "$@" >k.zebin && gpu_gives_host_results item.ll 256
$(prepared_target)
declare i32 @gen.group_id.ii(i32)
declare i32 @gen.local_id.ii(i32)
define spir_kernel void @items(ptr addrspace(1) align 8 %all) {
  %group = call i32 @gen.group_id.ii(i32 0)
  %member = call i32 @gen.local_id.ii(i32 0)
  %before.group = shl i32 %group, 6
  %i = add i32 %before.group, %member
  %out = getelementptr [64 x i64], ptr addrspace(1) %all, i32 %i
$(<body.ll)
  ret void
}
!genpipe.stages = !{!0, !1}
!0 = !{!"prep"}
!1 = !{!"${ALSO_DONE:-}"}
END
}
