# intrin's rewrites, against lli.

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites
load lli

# transfers: like computes_as_lli, after filling the 512 bytes at %out. %G stands for a
# global pointer's type, %atN for %out + N, and %moving for %at256 + %index.a.
transfers() {
    {
        cat <<'END'
  br label %fill
fill:
  %k = phi i32 [0, %0], [%next, %fill]
  %next = add i32 %k, 1
  %noise = mul i32 %next, u0x9E3779B9
  %at = getelementptr i32, %G %out, i32 %k
  store i32 %noise, %G %at
  %filled = icmp eq i32 %next, 128
  br i1 %filled, label %move, label %fill
move:
END
        for n in 1 2 4 16 64 128 256 400; do echo "%at$n = getelementptr i8, %G %out, i32 $n"; done
        echo '%moving = getelementptr i8, %G %at256, i32 %index.a'
        cat
    } | sed 's/%G/ptr addrspace(1)/g' | computes_as_lli
}

# only_counted ID: of the ids for memory.
only_counted() {
    for id in mem{cpy,move,set}{,-loop} memcpy-i16 memmove-disjoint; do
        if [[ $id == "$1" ]]; then counted "$id" items; else left_alone "$id" items; fi || return
    done
}

# expanded: the IR that intrin makes of the call on stdin, whose operands are %to, %from and %n.
expanded() {
    llvm-as-22 <<END | genpipe intrin | llvm-dis-22
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %n) {
  $(sed 's/%G/ptr addrspace(1)/g')
  ret void
}
END
}

@test "memcpy: chunks, in a loop from six on, and every kind of tail" {
    for length in 0 31 47 191 223; do
        transfers <<<"call void @llvm.memcpy(%G align 4 %at4, %G align 4 %at256, i64 $length, i1 false)"
    done
    only_counted memcpy
    expanded <<<'call void @llvm.memcpy(%G align 4 %to, %G align 4 %from, i64 191, i1 true)' >straight.ll
    [ "$(grep -o 'load volatile [^,]*' straight.ll | uniq | cut -d ' ' -f 3- | paste -s -d ,)" = \
        '<8 x i32>,<4 x i32>,<3 x i32>,i16,i8' ]
    run -1 grep phi straight.ll
    expanded <<<'call void @llvm.memcpy(%G %to, %G %from, i64 204, i1 false)' >loop.ll
    grep -q phi loop.ll
    run -1 grep -E 'alloca|<3 x i32>' loop.ll
}

@test "memcpy-i16: 16-bit data, known by its variable, its indexing or its alignment (a trap)" {
    transfers <<'END'
  %own = alloca [23 x i16], align 4
  call void @llvm.memcpy(ptr align 4 %own, %G align 4 %at256, i64 46, i1 false)
  %word = getelementptr i16, %G %out, i32 %index.a
  call void @llvm.memcpy(%G %word, ptr align 4 %own, i64 46, i1 false)
  call void @llvm.memcpy(%G align 2 %at2, %G align 2 %at256, i64 201, i1 false)
END
    only_counted memcpy-i16
    [ "$(count_of memcpy-i16 items)" -eq 3 ]
}

@test "memset: the byte is repeated" {
    transfers <<'END'
  call void @llvm.memset(%G %moving, i8 %b8, i64 223, i1 false)
  call void @llvm.memset.inline(%G align 4 %at4, i8 -86, i64 47, i1 false)
END
    only_counted memset
}

@test "memmove: up, down and onto itself, and of no bytes" {
    transfers <<'END'
  %middle = getelementptr i8, %G %at256, i32 7
  call void @llvm.memmove(%G %moving, %G %middle, i64 231, i1 false)
  call void @llvm.memmove(%G %middle, %G %moving, i64 30, i1 false)
  call void @llvm.memmove(%G %at1, %G %at2, i64 0, i1 false)
END
    only_counted memmove
}

@test "memmove-disjoint: between spaces, but a generic pointer may lead into any" {
    transfers <<'END'
  %own = alloca [200 x i8]
  call void @llvm.memmove(ptr %own, %G %moving, i64 200, i1 false)
  call void @llvm.memmove(%G %at1, ptr %own, i64 200, i1 false)
END
    only_counted memmove-disjoint
    transfers <<'END'
  %middle = getelementptr i8, %G %at256, i32 7
  %generic = addrspacecast %G %middle to ptr addrspace(4)
  call void @llvm.memmove(%G %moving, ptr addrspace(4) %generic, i64 200, i1 false)
END
    only_counted memmove
}

@test "memcpy-loop, memset-loop, memmove-loop: every length from 0, aligned or not" {
    transfers <<'END'
  %short = lshr i32 %i, 2
  call void @llvm.memcpy(%G align 4 %at4, %G align 16 %at256, i32 %short, i1 false)
  call void @llvm.memcpy(%G align 16 %at128, %G %moving, i32 %short, i1 false)
END
    only_counted memcpy-loop
    genpipe report k.zebin | grep -q '{id: memcpy-loop, .*aligned'
    transfers <<'END'
  %byte = trunc i32 %i to i8
  call void @llvm.memset(%G align 4 %out, i8 %a8, i8 %byte, i1 false)
  %dwords = shl i32 %index.b, 2
  call void @llvm.memset(%G align 4 %at400, i8 %b8, i32 %dwords, i1 false)
  call void @llvm.memset(%G %moving, i8 1, i32 %dwords, i1 false)
END
    only_counted memset-loop
    transfers <<'END'
  %short = lshr i32 %i, 1
  call void @llvm.memmove(%G align 4 %at4, %G align 4 %at16, i32 %short, i1 false)
  call void @llvm.memmove(%G align 4 %at16, %G align 4 %out, i32 %short, i1 false)
  %middle = getelementptr i8, %G %at256, i32 7
  call void @llvm.memmove(%G %moving, %G %middle, i32 %short, i1 false)
END
    only_counted memmove-loop
}

@test "a variable length goes in wide steps where alignment allows, and in bytes only if it must" {
    loads() { expanded | grep -o 'load [^,]*' | cut -d ' ' -f 2- | paste -s -d ,; }
    [ "$(loads <<<'call void @llvm.memcpy(%G align 4 %to, %G align 4 %from, i64 %n, i1 0)')" = '<4 x i32>,i32,i8' ]
    [ "$(loads <<<'call void @llvm.memcpy(%G align 4 %to, %G %from, i64 %n, i1 0)')" = i32,i8 ]
    [ "$(loads <<<$'%m = mul i64 %n, 12\ncall void @llvm.memcpy(%G align 4 %to, %G align 4 %from, i64 %m, i1 0)')" = '<4 x i32>,i32' ]
}

@test "trap, each access claims only the alignment that it has" {
    claims() { expanded | sed -n -E 's/.*(load|store) (<[^>]*>|i[0-9]+).*, align ([0-9]+).*/\1:\3/p' | xargs; }
    [ "$(claims <<<'call void @llvm.memcpy(%G align 16 %to, %G %from, i64 32, i1 0)')" = 'load:1 store:16' ]
    [[ $(claims <<<'call void @llvm.memcpy(%G align 4 %to, %G align 4 %from, i64 %n, i1 0)') == *'load:1 store:1' ]]
    [ "$(claims <<<'call void @llvm.memmove(%G align 4 %to, %G align 4 %from, i64 30, i1 0)')" = \
        'load:4 load:4 load:4 store:4 store:4 store:4' ]
    transfers <<'END'
  call void @llvm.memcpy(%G align 16 %at16, %G %moving, i64 32, i1 false)
  call void @llvm.memmove(%G align 4 %at4, %G align 4 %out, i64 30, i1 false)
END
}

# No buffer is that long, so the proof that these go on is that they run off its end.
@test "trap, a length is not cut to 32 bits, nor taken for negative" {
    [[ ${GPU:-} != real ]] || skip "it would fault"
    for length in 'i64 4294967300' 'i32 -2147483644' 'i32 %n'; do
        llvm-as-22 <<END | genpipe emit >k.zebin
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %to = getelementptr i8, ptr addrspace(1) %p, i64 4
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %p, $length, i1 false)
  ret void
}
END
        run -1 on_gpu "$BUILD/tests/launch" k.zebin 'k int[4]:ramp uint:0x80000004'
        [[ $output == *"not mapped"* ]]
    done
}

@test "expect: is its first operand" {
    computes_as_lli <<'END'
  = i64: call i64 @llvm.expect(i64 %a64, i64 1)
  = i32: call i32 @llvm.expect.with.probability(i32 %a32, i32 0, double 0.9)
END
    counted expect items
}

@test "funnel-shift: any count, of which 0 and the width are traps" {
    for type in i8 i16 i32 i64; do
        for direction in fshl fshr; do
            echo "= $type: call $type @llvm.$direction($type 1, $type 2, $type %b${type#i})"
            echo "= $type: call $type @llvm.$direction($type %a${type#i}, $type %b${type#i}, $type 0)"
            echo "= $type: call $type @llvm.$direction($type %a${type#i}, $type %b${type#i}, $type 69)"
        done
    done | cat - <(echo '= <4 x i32>: call <4 x i32> @llvm.fshl(<4 x i32> %v32, <4 x i32> %w32, <4 x i32> %w32)') |
        computes_as_lli
    counted funnel-shift items
    left_alone rotate-kept items
}

# rotations WIDTH...
rotations() {
    for width; do
        for direction in fshl fshr; do
            echo "= i$width: call i$width @llvm.$direction(i$width %a$width, i$width %a$width, i$width %b$width)"
        done
    done
}

@test "rotate-kept: words and dwords, on a device that can rotate" {
    for device in tgllp dg2; do
        rotations 16 32 | GENPIPE_DEVICE=$device computes_as_lli
        counted rotate-kept items
        left_alone funnel-shift items
    done
    rotations 8 64 | computes_as_lli
    left_alone rotate-kept items
    rotations 16 32 | GENPIPE_DEVICE=skl computes_as_lli
    left_alone rotate-kept items
    genpipe report k.zebin | grep -q '{id: rotate-kept, .*the device cannot rotate'
}
