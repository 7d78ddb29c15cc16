; Rewrites, traps and intrinsics that IGC refuses or gets wrong, with their right values.

// launch: lzd64 long[8] ==64,63,32,31,0,0,24,40 long[]:0,1,0xffffffff,0x100000000,-1,0x8000000000000000,0x8000000001,0x800000
kernel @lzd64(buffer_t %out, buffer_t %in) {
  %v = call v8i64 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %r = call v8i64 @genx.lzd(v8i64 %v)
  call void @genx.oword.st(i32 %out, i32 0, v8i64 %r)
  ret void
}

; The second sum has a constant on the left.
// launch: addc64 long[16] ==1,0,1,0,0,0x100000000,-2,3,1,1,1,0,-3,0xfffffffd,-3,-1 long[]:-1,0xffffffff,-1,1,1,1,-1,2
kernel @addc64(buffer_t %out, buffer_t %in) {
  %a = call v4i64 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v4i64 @genx.oword.ld(i32 0, i32 %in, i32 2)
  %r = call { v4i64, v4i64 } @genx.addc(v4i64 %a, v4i64 %b)
  %s = call { v4i64, v4i64 } @genx.addc(v4i64 splat(-2), v4i64 %a)
  %r.carry = extractvalue { v4i64, v4i64 } %r, 0
  %r.sum = extractvalue { v4i64, v4i64 } %r, 1
  %s.carry = extractvalue { v4i64, v4i64 } %s, 0
  %s.sum = extractvalue { v4i64, v4i64 } %s, 1
  call void @genx.oword.st(i32 %out, i32 0, v4i64 %r.carry)
  call void @genx.oword.st(i32 %out, i32 2, v4i64 %r.sum)
  call void @genx.oword.st(i32 %out, i32 4, v4i64 %s.carry)
  call void @genx.oword.st(i32 %out, i32 6, v4i64 %s.sum)
  ret void
}

// launch: subb64 long[8] ==1,0,0,1,-1,0xffffffff,0,-1 long[]:0,0x100000000,-1,0x500000001,1,1,-1,0x500000002
kernel @subb64(buffer_t %out, buffer_t %in) {
  %a = call v4i64 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v4i64 @genx.oword.ld(i32 0, i32 %in, i32 2)
  %r = call { v4i64, v4i64 } @genx.subb(v4i64 %a, v4i64 %b)
  %borrow = extractvalue { v4i64, v4i64 } %r, 0
  %difference = extractvalue { v4i64, v4i64 } %r, 1
  call void @genx.oword.st(i32 %out, i32 0, v4i64 %borrow)
  call void @genx.oword.st(i32 %out, i32 2, v4i64 %difference)
  ret void
}

; Each of two channels has 24 lanes: channel 0 holds 0, 4, 8... and channel 1 holds 2, 6, 10...
// launch: channels_of_24 int[48] ==ramp(0,2) int[96]:ramp
kernel @channels_of_24(buffer_t %out, buffer_t %in) {
  %v = call v48i32 @genx.gather4.scaled(v24i1 splat(1), i32 5, i16 0, i32 %in, i32 0, v24i32 ramp(0,16), v48i32 undef)
  call void @genx.scatter4.scaled(v24i1 splat(1), i32 3, i16 0, i32 %out, i32 0, v24i32 ramp(0,8), v48i32 %v)
  ret void
}

// launch: odd_widths int[21]:ramp ==ramp(1,2) int[21]:ramp(1,1) ==ramp(2,1) int[21] ==ramp
kernel @odd_widths(buffer_t %sums, svmptr_t %counts, buffer_t %olds) {
  %base = insertelement v1i64 undef, i64 %counts, i32 0
  %bases = shufflevector v1i64 %base, v1i64 undef, v21i32 zeroinitializer
  %addresses = add v21i64 %bases, ramp(v21i64 0,4)
  %v = call v21i32 @genx.svm.atomic.inc(v21i1 splat(1), v21i64 %addresses, v21i32 undef)
  %old = call v21i32 @genx.dword.atomic.add(v21i1 splat(1), i32 %sums, v21i32 ramp(0,4), v21i32 %v, v21i32 undef)
  call void @genx.scatter.scaled(v21i1 splat(1), i32 2, i16 0, i32 %olds, i32 0, v21i32 ramp(0,4), v21i32 %old)
  ret void
}

; The select's other operands come after the gather, and after a store that changes what it read.
// launch: merge_after_split int[32] ==7,-1 int[32]:7 ==9 int[32]:1,-1
kernel @merge_after_split(buffer_t %out, buffer_t %data, buffer_t %signs) {
  %v = call v32i32 @genx.gather.scaled2(i32 2, i16 0, i32 %data, i32 0, v32i32 ramp(0,4))
  call void @genx.oword.st(i32 %data, i32 0, v32i32 splat(9))
  %old = call v32i32 @genx.oword.ld(i32 0, i32 %signs, i32 0)
  %p = icmp sgt v32i32 %old, zeroinitializer
  %r = select v32i1 %p, v32i32 %v, v32i32 %old
  call void @genx.oword.st(i32 %out, i32 0, v32i32 %r)
  ret void
}

; The gather's own mask is wider than the select's condition.
// launch: merge_of_masked int[8] ==0,1,12,13,14,15,0,1 int[8]:ramp(10,1) int[]:0,1,2,3,4,5,0,1
kernel @merge_of_masked(buffer_t %out, buffer_t %data, buffer_t %in) {
  %old = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %own = icmp sgt v8i32 %old, zeroinitializer
  %p = icmp sgt v8i32 %old, splat(v8i32 1)
  %v = call v8i32 @genx.gather.masked.scaled2(i32 2, i16 0, i32 %data, i32 0, v8i32 ramp(0,4), v8i1 %own)
  %r = select v8i1 %p, v8i32 %v, v8i32 %old
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  ret void
}

; The message has more lanes than the gather; the others must not read local memory.
// launch: narrow_gather int[4] ==3,2,1,0
kernel @narrow_gather(buffer_t %out) SLM(16) {
  call void @genx.oword.st(i32 254, i32 0, v4i32 ramp(0,1))
  %v = call v4i32 @genx.gather4.scaled2(i32 1, i16 0, i32 254, i32 0, v4i32 ramp(12,-4))
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %v)
  ret void
}

// launch: any_of_extended int[4] ==1 char[16]:0,0,0,2
// launch: any_of_extended int[4] ==2 char[16]
kernel @any_of_extended(buffer_t %out, buffer_t %in) {
  %v = call v16i8 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %wide = zext v16i8 %v to v16i32
  %any = call i1 @genx.any(v16i32 %wide)
  %r = select i1 %any, v4i32 splat(1), v4i32 splat(2)
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %r)
  ret void
}

; An index out of range spoils only the vector that it writes. Its neighbours are live throughout.
// define: NEIGHBOURS int[96] ==ramp int[96]:ramp int[32]
// launch: wild_indices $NEIGHBOURS short:64 short[8]:0
// launch: wild_indices $NEIGHBOURS short:128 short[8]:128,132,160,256,512,1000,2000,4000
// launch: wild_indices $NEIGHBOURS short:-32 short[8]:-4,-32,-64,-128,-256,-512,-2000,32000
// launch: wild_indices $NEIGHBOURS short:124 short[8]:124
// launch: wild_indices $NEIGHBOURS short:30000 short[8]:8000
kernel @wild_indices(buffer_t %out, buffer_t %in, buffer_t %spoilt, i16 %at, buffer_t %places) {
  %before = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %spoilt, i32 0)
  %after = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 8)
  %last = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 16)
  %each = call v8i16 @genx.oword.ld(i32 0, i32 %places, i32 0)
  %read = call v8i32 @genx.rdregioni(v32i32 %v, i32 0, i32 8, i32 1, i16 %at, i32 undef)
  %picked = call v8i32 @genx.rdregioni(v32i32 %v, i32 0, i32 1, i32 0, v8i16 %each, i32 undef)
  %part = or v8i32 %read, splat(v8i32 -256)
  %a = call v32i32 @genx.wrregioni(v32i32 %v, v8i32 %part, i32 0, i32 8, i32 1, i16 %at, i32 undef, i1 true)
  %parts = or v8i32 %picked, splat(v8i32 -256)
  %b = call v32i32 @genx.wrregioni(v32i32 %a, v8i32 %parts, i32 0, i32 1, i32 0, v8i16 %each, i32 undef, i1 true)
  %index = ashr i16 %at, 2
  %c = insertelement v32i32 %b, i32 -1, i16 %index
  %frozen = freeze v32i32 %c
  call void @genx.oword.st(i32 %spoilt, i32 0, v32i32 %frozen)
  call void @genx.oword.st(i32 %out, i32 0, v32i32 %before)
  call void @genx.oword.st(i32 %out, i32 8, v32i32 %after)
  call void @genx.oword.st(i32 %out, i32 16, v32i32 %last)
  ret void
}

declare v4i32 @llvm.usub.sat.v4i32(v4i32, v4i32)
declare v4i32 @llvm.sadd.sat.v4i32(v4i32, v4i32)
declare v4i32 @llvm.fshl.v4i32(v4i32, v4i32, v4i32)
declare v2i64 @llvm.bitreverse.v2i64(v2i64)
declare v2i64 @llvm.cttz.v2i64(v2i64, i1)
declare v2i64 @llvm.ctlz.v2i64(v2i64, i1)
declare { v4i32, v4i1 } @llvm.smul.with.overflow.v4i32(v4i32, v4i32)

// launch: dword_traps int[20] ==-2,0,0,0x7ffffffd,0,3,0x80000000,0x7fffffff,-1,1,0x80000000,-1,0,0,1,1,0,3,0x7fffffff,0x80000001 \
//     int[]:-1,1,0x80000000,0x7fffffff,1,2,-1,2,0,32,0,1
kernel @dword_traps(buffer_t %out, buffer_t %in) {
  %a = call v4i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v4i32 @genx.oword.ld(i32 0, i32 %in, i32 1)
  %counts = call v4i32 @genx.oword.ld(i32 0, i32 %in, i32 2)
  %floored = call v4i32 @llvm.usub.sat.v4i32(v4i32 %a, v4i32 %b)
  %clamped = call v4i32 @llvm.sadd.sat.v4i32(v4i32 %a, v4i32 %b)
  %not.b = xor v4i32 %b, splat(v4i32 -1)
  %shifted = call v4i32 @llvm.fshl.v4i32(v4i32 %a, v4i32 %not.b, v4i32 %counts)
  %product = call { v4i32, v4i1 } @llvm.smul.with.overflow.v4i32(v4i32 %a, v4i32 %b)
  %overflow = extractvalue { v4i32, v4i1 } %product, 1
  %flags = zext v4i1 %overflow to v4i32
  %sum = add v4i32 %a, %b
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %floored)
  call void @genx.oword.st(i32 %out, i32 1, v4i32 %clamped)
  call void @genx.oword.st(i32 %out, i32 2, v4i32 %shifted)
  call void @genx.oword.st(i32 %out, i32 3, v4i32 %flags)
  call void @genx.oword.st(i32 %out, i32 4, v4i32 %sum)
  ret void
}

// launch: qword_traps long[6] ==0x8000000000000000,0x40000000,0,33,63,30 long[]:1,0x200000000
kernel @qword_traps(buffer_t %out, buffer_t %in) {
  %v = call v2i64 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %reversed = call v2i64 @llvm.bitreverse.v2i64(v2i64 %v)
  %trailing = call v2i64 @llvm.cttz.v2i64(v2i64 %v, i1 false)
  %leading = call v2i64 @llvm.ctlz.v2i64(v2i64 %v, i1 false)
  call void @genx.oword.st(i32 %out, i32 0, v2i64 %reversed)
  call void @genx.oword.st(i32 %out, i32 1, v2i64 %trailing)
  call void @genx.oword.st(i32 %out, i32 2, v2i64 %leading)
  ret void
}

// launch: byte_traps short[16] ==255,1 float[16] ==-1,0 char[16]:-7,7 char[16]:3
kernel @byte_traps(buffer_t %words, buffer_t %floats, buffer_t %in, buffer_t %divisors) {
  %a = call v16i8 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v16i8 @genx.oword.ld(i32 0, i32 %divisors, i32 0)
  %rest = srem v16i8 %a, %b
  %wide = zext v16i8 %rest to v16i16
  %p = icmp slt v16i8 %a, %b
  %real = sitofp v16i1 %p to v16f32
  call void @genx.oword.st(i32 %words, i32 0, v16i16 %wide)
  call void @genx.oword.st(i32 %floats, i32 0, v16f32 %real)
  ret void
}

declare i32 @llvm.vector.reduce.add.v23i32(v23i32)
declare i32 @llvm.vector.reduce.xor.v23i32(v23i32)
declare i32 @llvm.vector.reduce.smin.v23i32(v23i32)
declare float @llvm.vector.reduce.fadd.v4f32(float, v4f32)

; The floats give 1 in order, and 0 or 2 in any tree.
// launch: reductions int[4] ==230,-2,-1,1 int[32]:ramp(-1,1) float[]:1e9,1,-1e9,1
kernel @reductions(buffer_t %out, buffer_t %in, buffer_t %reals) {
  %all = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %v = call v23i32 @genx.rdregioni(v32i32 %all, i32 0, i32 23, i32 1, i16 0, i32 undef)
  %w = call v4f32 @genx.oword.ld(i32 0, i32 %reals, i32 0)
  %sum = call i32 @llvm.vector.reduce.add.v23i32(v23i32 %v)
  %parity = call i32 @llvm.vector.reduce.xor.v23i32(v23i32 %v)
  %least = call i32 @llvm.vector.reduce.smin.v23i32(v23i32 %v)
  %total = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, v4f32 %w)
  %whole = fptosi float %total to i32
  %a = insertelement v4i32 undef, i32 %sum, i32 0
  %b = insertelement v4i32 %a, i32 %parity, i32 1
  %c = insertelement v4i32 %b, i32 %least, i32 2
  %d = insertelement v4i32 %c, i32 %whole, i32 3
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %d)
  ret void
}

// launch: booleans global=1 int[20] ==0,0,0,1,0,0,0,0,0,0,1,0,0,0,0,0,1,0x408,0,0 int[16]:0,0,0,1,0,0,0 int:3
kernel @booleans(buffer_t %out, buffer_t %in, i32 %at) {
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp ne v16i32 %v, zeroinitializer
  %seen = extractelement v16i1 %p, i32 %at
  %next = add i32 %at, 1
  %q = insertelement v16i1 %p, i1 false, i32 %next
  %bits = bitcast v16i1 %q to i16
  %r = zext v16i1 %q to v16i32
  %seen.32 = zext i1 %seen to i32
  %bits.32 = zext i16 %bits to i32
  %a = insertelement v4i32 zeroinitializer, i32 %seen.32, i32 0
  %b = insertelement v4i32 %a, i32 %bits.32, i32 1
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  call void @genx.oword.st(i32 %out, i32 4, v4i32 %b)
  ret void
}

declare v8i32 @llvm.masked.gather.v8i32.v8p1i32(<8 x i32 addrspace(1)*>, i32, v8i1, v8i32)
declare void @llvm.masked.scatter.v8i32.v8p1i32(v8i32, <8 x i32 addrspace(1)*>, i32, v8i1)

// launch: masked int[8]:9 ==17,9,-1,14,13,12,11,10 int[8]:ramp(10,1) int[8]:1,0,-1,1,1,1,1,1
kernel @masked(i32 addrspace(1)* %out, i32 addrspace(1)* %in, buffer_t %flags) {
  %v = call v8i32 @genx.oword.ld(i32 0, i32 %flags, i32 0)
  %reads = icmp sgt v8i32 %v, zeroinitializer
  %writes = icmp ne v8i32 %v, zeroinitializer
  %from = getelementptr i32, i32 addrspace(1)* %in, v8i32 ramp(7,-1)
  %to = getelementptr i32, i32 addrspace(1)* %out, v8i32 ramp(0,1)
  %r = call v8i32 @llvm.masked.gather.v8i32.v8p1i32(<8 x i32 addrspace(1)*> %from, i32 4, v8i1 %reads, v8i32 %v)
  call void @llvm.masked.scatter.v8i32.v8p1i32(v8i32 %r, <8 x i32 addrspace(1)*> %to, i32 4, v8i1 %writes)
  ret void
}

; 1 + 2^-8 is a tie, and rounds to even.
// launch: bfloats ushort[8] ==0x3f80,0x3f82,0xc000,0x7f80 float[8] ==1,0x1.04p0,-2,inf float[8]:0x1.01p0,0x1.03p0,-2,inf
kernel @bfloats(buffer_t %words, buffer_t %floats, buffer_t %in) {
  %v = call v8f32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %narrow = call v8f16 @genx.bf.cvt(v8f32 %v)
  %wide = call v8f32 @genx.bf.cvt(v8f16 %narrow)
  call void @genx.oword.st(i32 %words, i32 0, v8f16 %narrow)
  call void @genx.oword.st(i32 %floats, i32 0, v8f32 %wide)
  ret void
}

; All ones squared, plus all ones, has a low half of 0 and a high one of all ones. Thrice that has a
; carry of 2.
// launch: wide_sums int[16] ==0,0,0,0,0,0,0,0,-1,-1,-1,-1,-1,-1,-1,-1 int[8] ==2 int[8] ==-3 int[8]:-1
kernel @wide_sums(buffer_t %products, buffer_t %carries, buffer_t %sums, buffer_t %in) {
  %v = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %halves = call v16i32 @genx.umadw(v8i32 %v, v8i32 %v, v8i32 %v)
  %thrice = call { v8i32, v8i32 } @genx.add3c(v8i32 %v, v8i32 %v, v8i32 %v)
  %carry = extractvalue { v8i32, v8i32 } %thrice, 0
  %sum = extractvalue { v8i32, v8i32 } %thrice, 1
  call void @genx.oword.st(i32 %products, i32 0, v16i32 %halves)
  call void @genx.oword.st(i32 %carries, i32 0, v8i32 %carry)
  call void @genx.oword.st(i32 %sums, i32 0, v8i32 %sum)
  ret void
}

// launch: svm_reals float[8]:2 ==1,2 float[8]:2 ==2,3 float[8]:0,1 ==1,1 float[8]:1,3
kernel @svm_reals(svmptr_t %least, svmptr_t %most, svmptr_t %swapped, buffer_t %in) {
  %v = call v8f32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %a = insertelement v4i64 undef, i64 %least, i32 0
  %b = insertelement v4i64 %a, i64 %most, i32 1
  %c = insertelement v4i64 %b, i64 %swapped, i32 2
  %bases = call v24i64 @genx.rdregioni(v4i64 %c, i32 1, i32 8, i32 0, i16 0, i32 undef)
  %steps = call v24i64 @genx.rdregioni(v8i64 ramp(0,4), i32 0, i32 8, i32 1, i16 0, i32 undef)
  %all = add v24i64 %bases, %steps
  %first = shufflevector v24i64 %all, v24i64 undef, v8i32 ramp(0,1)
  %second = shufflevector v24i64 %all, v24i64 undef, v8i32 ramp(8,1)
  %third = shufflevector v24i64 %all, v24i64 undef, v8i32 ramp(16,1)
  %x = call v8f32 @genx.svm.atomic.fmin(v8i1 splat(1), v8i64 %first, v8f32 %v, v8f32 undef)
  %y = call v8f32 @genx.svm.atomic.fmax(v8i1 splat(1), v8i64 %second, v8f32 %v, v8f32 undef)
  %z = call v8f32 @genx.svm.atomic.fcmpwr(v8i1 splat(1), v8i64 %third, v8f32 %v, v8f32 splat(-0.0), v8f32 undef)
  ret void
}

; What IGC's own passes write.
// launch: internals int[8] ==1,-1,3,-1,5,6,-1,8 float[8] ==2.5 int[16] ==-2,-2,-2,-2,-2,-2,-2,-2,-1,-1,-1,-1,-1,-1,-1,-1 int[8]:1,-1
kernel @internals(buffer_t %out, buffer_t %reals, buffer_t %products, buffer_t %in) {
  %v = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v8i32 %v, zeroinitializer
  %em = call v8i1 @genx.constantpred(v8i1 <i1 1, i1 1, i1 1, i1 1, i1 0, i1 1, i1 1, i1 1>)
  %on = call v8i1 @genx.simdcf.get.em(v8i1 %em)
  %half = call v4i32 @genx.rdregioni(v8i32 %v, i32 0, i32 4, i32 1, i16 0, i32 undef)
  %new = icmp slt v4i32 %half, zeroinitializer
  %q = call v8i1 @genx.wrpredpredregion(v8i1 %p, v4i1 %new, i32 4, v8i1 %on)
  %numbers = call v8i32 @genx.constanti(v8i32 ramp(1,1))
  %r = select v8i1 %q, v8i32 %numbers, v8i32 splat(-1)
  %real = call v1f32 @genx.constantf(v1f32 splat(2.5))
  %all = shufflevector v1f32 %real, v1f32 undef, v8i32 zeroinitializer
  %twos = call v8i32 @genx.wrconstregion(v8i32 splat(2), v4i32 splat(2), i32 0, i32 4, i32 1, i16 0, i32 undef, i1 true)
  %halves = call v16i32 @genx.smadw(v8i32 %twos, v8i32 splat(-3), v8i32 splat(4))
  call void @genx.yield()
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  call void @genx.oword.st(i32 %reals, i32 0, v8f32 %all)
  call void @genx.oword.st(i32 %products, i32 0, v16i32 %halves)
  ret void
}
