# awk -f module.awk SOURCE IR: completes IR, which is SOURCE or what clang made of it, to an
# explicit-SIMD module for LLVM 14.
#
#   kernel @name(buffer_t %in, i32 %n) SLM(64) {   a kernel, with its entry in !genx.kernels
#   call i32 @genx.lzd(i32 %n)                     llvm.genx.lzd, declared
#   v8i32, v8f32                                   <8 x i32>, <8 x float>
#   v8i32 splat(7), v8i32 ramp(START,STEP)         constants; without a type, splat(v8i32 7)

# Splits a list that ends at an unmatched bracket, at its own commas.
function split_list(text, items,    count, depth, start, i, c) {
    for (i = start = 1; i <= length(text) && depth >= 0; i++) {
        c = substr(text, i, 1)
        depth += (c ~ /[(<{[]/) - (c ~ /[])>}]/)
        if ((c == "," && !depth) || (depth < 0 && i > 1)) {
            items[++count] = substr(text, start, i - start)
            sub(/^ +/, "", items[count])
            start = i + 1
        }
    }
    return count + 0
}

function type_of(operand) {
    match(operand, /^(<[^>]*>|[%A-Za-z0-9_.]+)( addrspace\([0-9]\))?\*?/)
    return substr(operand, 1, RLENGTH)
}

function types_of(list,    items, count, i, types) {
    count = split_list(list, items)
    for (i = 1; i <= count; i++)
        types = types (i > 1 ? ", " : "") type_of(items[i])
    return types
}

function suffix_of(types,    items, count, i, suffix) {
    gsub(/[{}]|void/, "", types)
    gsub(/half/, "f16", types)
    gsub(/float/, "f32", types)
    gsub(/double/, "f64", types)
    count = split(types, items, ",")
    for (i = 1; i <= count; i++) {
        if (items[i] ~ /\*/)
            items[i] = "p0" items[i]
        sub(/</, "v", items[i])
        gsub(/ x |addrspace|[ >*()]/, "", items[i])
        if (items[i] != "")
            suffix = suffix "." items[i]
    }
    return suffix
}

function element_type(vector) {
    sub(/^v[0-9]+/, "", vector)
    return vector in reals ? reals[vector] : vector
}

function expand_vectors(line,    words, list, i) {
    gsub(VECTOR " (splat|ramp)\\(", "&@", line)
    while (match(line, VECTOR " (splat|ramp)\\(@")) {
        split(substr(line, RSTART, RLENGTH), words, " ")
        sub(/\(@/, "(" words[1] " ", line)
    }
    while (match(line, /(splat|ramp)\([^)]*\)/)) {
        split(substr(line, RSTART, RLENGTH), words, /[ (),]+/)
        list = ""
        for (i = 0; i < int(substr(words[2], 2)); i++)
            list = list (i ? ", " : "") element_type(words[2]) " " \
                   (words[1] == "splat" ? words[3] : words[3] + i * words[4])
        line = substr(line, 1, RSTART - 1) "<" list ">" substr(line, RSTART + RLENGTH)
    }
    while (match(line, "[ ({[]" VECTOR))
        line = substr(line, 1, RSTART) "<" int(substr(line, RSTART + 2, RLENGTH - 2)) " x " \
               element_type(substr(line, RSTART + 1, RLENGTH - 1)) ">" substr(line, RSTART + RLENGTH)
    return line
}

# Gives the call of an intrinsic a name for each signature, and declares it.
function name_intrinsic(line,    head, name, rest, result, types, first, suffix) {
    match(line, /@genx[._][a-z0-9._]*/)
    head = substr(line, 1, RSTART - 1)
    name = substr(line, RSTART + 1, RLENGTH - 1)
    rest = substr(line, RSTART + RLENGTH)
    gsub(/_/, ".", name)
    sub(/^[^(]*\(/, "", rest)
    gsub(/spir_func |noundef |signext |zeroext /, "", head)
    gsub(/noundef |signext |zeroext /, "", rest)
    result = head
    sub(/.*call (contract )?/, "", result)
    types = types_of(rest)
    # IGC ignores suffixes, except that it looks for goto and join by their whole names.
    split(types, first, ",")
    suffix = suffix_of(name ~ /simdcf.(goto|join)/ ? first[1] "," first[2] : result "," types)
    name = "@llvm." name (name ~ PLAIN ? "" : suffix)
    if (!declared[name]++)
        declarations = declarations "declare " result name "(" types ")\n"
    return head name "(" rest
}

function describe_kernel(name, parameters,    words, count, i, kinds, zeroes, descriptors, comma) {
    count = split(signatures[name], words, ", ")
    for (i = 1; i <= count; i++) {
        comma = i > 1 ? ", " : ""
        if (words[i] ~ /\*/)
            words[i] = "svmptr_t"
        kinds = kinds comma "i32 " (words[i] in kind_of ? kind_of[words[i]] : 0)
        zeroes = zeroes comma "i32 0"
        descriptors = descriptors comma "!\"" (words[i] in kind_of ? words[i] : "") "\""
    }
    kernels = kernels (kernels ? ", " : "") "!" 1000 + ++kernel_count
    nodes = nodes sprintf("!%d = !{void (%s)* @%s, !\"%s\", !{%s}, i32 %d, !{%s}, !{%s}, !{%s}, i32 0}\n",
                          1000 + kernel_count, types_of(parameters), name, name, kinds,
                          local_bytes[name], zeroes, zeroes, descriptors)
}

function kernel_name(line) {
    sub(/\(.*/, "", line)
    sub(/.*[ @]/, "", line)
    return line
}

function parameters_of(line) {
    return substr(line, index(line, "(") + 1)
}

BEGIN {
    reals["f16"] = "half"; reals["f32"] = "float"; reals["f64"] = "double"
    kind_of["svmptr_t"] = 0; kind_of["sampler_t"] = 1
    kind_of["buffer_t"] = kind_of["image2d_t"] = kind_of["image3d_t"] = 2
    VECTOR = "v[0-9]+(i[0-9]+|f16|f32|f64)"
    # Intrinsics that have only one signature.
    PLAIN = "^genx.(group.id|thread|get|s?barrier|fence|yield|slm.init|print.buffer)"
    print "target datalayout = \"e-p:64:64-i64:64-n8:16:32:64\""
    print "target triple = \"genx64-unknown-unknown\""
}

NR == FNR {
    if (/^kernel /)
        signature = ""
    else if (signature == "")
        next
    signature = signature $0
    if (signature ~ /\)/) {
        name = kernel_name(signature)
        signatures[name] = types_of(parameters_of(signature))
        if (sub(/.* SLM\(/, "", signature))
            local_bytes[name] = int(signature)
        signature = ""
    }
    next
}

/^(target|source_filename|declare.*@_Z[0-9]+genx_)/ { next }
/^(;|\/\/)/ { next }
{
    sub(/@_Z[0-9]+genx_/, "@genx_")
    $0 = expand_vectors($0)
}
/call .*@genx[._]/ { $0 = name_intrinsic($0) }
/^(kernel|define) / && kernel_name($0) in signatures {
    name = kernel_name($0)
    parameters = parameters_of($0)
    gsub(/svmptr_t/, "i64", parameters)
    gsub(/(buffer|image[23]d|sampler)_t/, "i32", parameters)
    sub(/\) (SLM|local_unnamed_addr|#|{).*/, ")", parameters)
    describe_kernel(name, parameters)
    $0 = "define dllexport spir_kernel void @" name "(" parameters \
         " noinline nounwind \"CMGenxMain\" \"oclrt\"=\"1\" {"
}
{ print }

END { printf "%s!genx.kernels = !{%s}\n%s", declarations, kernels, nodes }
