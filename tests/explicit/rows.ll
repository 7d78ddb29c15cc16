; A kernel for each of lower's rewrites of explicit SIMD, and "_kept" for what it must leave alone.
// answer: skl
// define: DATA int[256] int[256]:random(-9,9)

// launch: old_value_dead $DATA
kernel @old_value_dead(buffer_t %out, buffer_t %in) {
  %old = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %v = call v16i32 @genx.gather.scaled(v16i1 splat(1), i32 2, i16 0, i32 %in, i32 0, v16i32 ramp(200,-8), v16i32 %old)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %v)
  ret void
}

// launch: old_value_kept $DATA
kernel @old_value_kept(buffer_t %out, buffer_t %in) {
  %old = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v16i32 %old, zeroinitializer
  %v = call v16i32 @genx.gather.scaled(v16i1 %p, i32 2, i16 0, i32 %in, i32 0, v16i32 ramp(200,-8), v16i32 %old)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %v)
  ret void
}

// launch: mem_split $DATA
kernel @mem_split(buffer_t %out, buffer_t %in) {
  %old = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v32i32 %old, splat(v32i32 -5)
  %v = call v32i32 @genx.gather.scaled(v32i1 %p, i32 2, i16 0, i32 %in, i32 4, v32i32 ramp(400,-8), v32i32 %old)
  call void @genx.scatter.scaled(v32i1 %p, i32 2, i16 0, i32 %out, i32 0, v32i32 ramp(0,12), v32i32 %v)
  ret void
}

// launch: mem_split_kept $DATA
kernel @mem_split_kept(buffer_t %out, buffer_t %in) {
  %v = call v8i32 @genx.gather.scaled(v8i1 splat(1), i32 2, i16 0, i32 %in, i32 4, v8i32 ramp(400,-8), v8i32 undef)
  call void @genx.scatter.scaled(v8i1 splat(1), i32 2, i16 0, i32 %out, i32 0, v8i32 ramp(0,12), v8i32 %v)
  ret void
}

// launch: mem_split_typed int[32] image2d(RG,SIGNED_INT16,16,4):ramp
kernel @mem_split_typed(buffer_t %out, image2d_t %in) {
  %v = call v32i32 @genx.gather4.typed(i32 3, v16i1 splat(1), i32 %in, v16i32 ramp(15,-1), v16i32 splat(2), v16i32 zeroinitializer, v32i32 undef)
  call void @genx.oword.st(i32 %out, i32 0, v32i32 %v)
  ret void
}

// launch: typed_zero_coord int[16] image2d(R,SIGNED_INT32,8,4):ramp
kernel @typed_zero_coord(buffer_t %out, image2d_t %in) {
  %v = call v8i32 @genx.gather4.typed(i32 1, v8i1 splat(1), i32 %in, v8i32 ramp(7,-1), v8i32 zeroinitializer, v8i32 zeroinitializer, v8i32 undef)
  %w = call v8i32 @genx.typed.atomic.add(v8i1 splat(1), i32 %in, v8i32 %v, v8i32 ramp(0,1), v8i32 splat(3), v8i32 zeroinitializer, v8i32 zeroinitializer)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %w)
  ret void
}

; A zero v stays in front of an r.
// launch: typed_zero_coord_kept int[8] image3d(R,SIGNED_INT32,8,4,3):ramp
kernel @typed_zero_coord_kept(buffer_t %out, image3d_t %in) {
  %v = call v8i32 @genx.gather4.typed(i32 1, v8i1 splat(1), i32 %in, v8i32 ramp(7,-1), v8i32 zeroinitializer, v8i32 splat(2), v8i32 undef)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %v)
  ret void
}

// launch: load_merge_select $DATA
kernel @load_merge_select(buffer_t %out, buffer_t %in) {
  %old = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v16i32 %old, zeroinitializer
  %v = call v16i32 @genx.gather.scaled2(i32 2, i16 0, i32 %in, i32 0, v16i32 ramp(200,-8))
  %r = select v16i1 %p, v16i32 %v, v16i32 %old
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

// launch: load_merge_region $DATA
kernel @load_merge_region(buffer_t %out, buffer_t %in) {
  %old = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v16i32 %old, zeroinitializer
  %v = call v16i32 @genx.gather.scaled2(i32 2, i16 0, i32 %in, i32 0, v16i32 ramp(200,-8))
  %r = call v16i32 @genx.wrregioni(v16i32 %old, v16i32 %v, i32 0, i32 16, i32 1, i16 0, i32 undef, v16i1 %p)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

; One gather has two uses, and the other is the false value.
// launch: load_merge_kept $DATA
kernel @load_merge_kept(buffer_t %out, buffer_t %in) {
  %old = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v16i32 %old, zeroinitializer
  %v = call v16i32 @genx.gather.scaled2(i32 2, i16 0, i32 %in, i32 0, v16i32 ramp(200,-8))
  %r = select v16i1 %p, v16i32 %v, v16i32 %old
  %w = call v16i32 @genx.gather.scaled2(i32 2, i16 0, i32 %in, i32 0, v16i32 ramp(300,8))
  %s = select v16i1 %p, v16i32 %old, v16i32 %w
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  call void @genx.oword.st(i32 %out, i32 4, v16i32 %v)
  call void @genx.oword.st(i32 %out, i32 8, v16i32 %s)
  ret void
}

// launch: slm_oword $DATA
kernel @slm_oword(buffer_t %out, buffer_t %in) SLM(256) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  call void @genx.oword.st(i32 254, i32 1, v32i32 %v)
  call void @genx.oword.st(i32 254, i32 3, v4i32 ramp(70,1))
  %a = call v16i32 @genx.oword.ld(i32 0, i32 254, i32 2)
  %b = call v16i16 @genx.oword.ld.unaligned(i32 0, i32 254, i32 44)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %a)
  call void @genx.oword.st(i32 %out, i32 4, v16i16 %b)
  ret void
}

// launch: all_any global=4 local=1 int[16] int[]:1,2,3,4,0,0,0,0,0,256,0,0,5,0,7,8
kernel @all_any(buffer_t %out, buffer_t %in) {
  %id = call i32 @genx.group.id.x()
  %v = call v4i32 @genx.oword.ld(i32 0, i32 %in, i32 %id)
  %all = call i1 @genx.all(v4i32 %v)
  %any = call i1 @genx.any(v4i32 %v)
  %a = select i1 %all, v4i32 splat(1), v4i32 splat(2)
  %b = select i1 %any, v4i32 splat(10), v4i32 splat(20)
  %r = add v4i32 %a, %b
  call void @genx.oword.st(i32 %out, i32 %id, v4i32 %r)
  ret void
}

// launch: all_any_one_lane int[4] int[4]:5
// launch: all_any_one_lane int[4] int[4]:-5,5
kernel @all_any_one_lane(buffer_t %out, buffer_t %in) {
  %v = call v4i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %first = call v1i32 @genx.rdregioni(v4i32 %v, i32 0, i32 1, i32 1, i16 0, i32 undef)
  %p = icmp sgt v1i32 %first, zeroinitializer
  %any = call i1 @genx.any(v1i1 %p)
  %r = select i1 %any, v4i32 splat(1), v4i32 splat(2)
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %r)
  ret void
}

// launch: all_any_kept $DATA
kernel @all_any_kept(buffer_t %out, buffer_t %in) {
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v16i32 %v, zeroinitializer
  %all = call i1 @genx.all(v16i1 %p)
  %r = select i1 %all, v4i32 splat(1), v4i32 splat(2)
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %r)
  ret void
}

// launch: pred_slice $DATA
kernel @pred_slice(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %all = select v32i1 %p, v32i32 splat(3), v32i32 %v
  %q = shufflevector v32i1 %p, v32i1 undef, v8i32 ramp(16,1)
  %r = select v8i1 %q, v8i32 ramp(1,1), v8i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  call void @genx.oword.st(i32 %out, i32 8, v32i32 %all)
  ret void
}

// launch: pred_slice_kept $DATA
kernel @pred_slice_kept(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %all = select v32i1 %p, v32i32 splat(3), v32i32 %v
  %q = shufflevector v32i1 %p, v32i1 undef, v8i32 ramp(29,-3)
  %r = select v8i1 %q, v8i32 ramp(1,1), v8i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  call void @genx.oword.st(i32 %out, i32 8, v32i32 %all)
  ret void
}

// launch: pred_unslice $DATA
kernel @pred_unslice(buffer_t %out, buffer_t %in) {
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %w = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 9)
  %p = icmp sgt v16i32 %v, zeroinitializer
  %q = icmp slt v8i32 %w, zeroinitializer
  %wide = shufflevector v8i1 %q, v8i1 undef, v16i32 <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef>
  %both = shufflevector v16i1 %p, v16i1 %wide, v16i32 <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23>
  %r = select v16i1 %both, v16i32 ramp(1,1), v16i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

// launch: pred_compose $DATA
kernel @pred_compose(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %half = call v16i1 @genx.rdpredregion(v32i1 %p, i32 16)
  %q = call v8i1 @genx.rdpredregion(v16i1 %half, i32 8)
  %r = select v8i1 %q, v8i32 ramp(1,1), v8i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  ret void
}

// launch: pred_compose_replicated $DATA
kernel @pred_compose_replicated(buffer_t %out, buffer_t %in) {
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v16i32 %v, zeroinitializer
  %twice = shufflevector v16i1 %p, v16i1 undef, v16i32 <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %all = select v16i1 %twice, v16i32 splat(3), v16i32 %v
  call void @genx.oword.st(i32 %out, i32 8, v16i32 %all)
  %q = shufflevector v16i1 %twice, v16i1 undef, v8i32 <i32 4, i32 5, i32 6, i32 7, i32 4, i32 5, i32 6, i32 7>
  %r = select v8i1 %q, v8i32 ramp(1,1), v8i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  ret void
}

// launch: pred_read_wide $DATA
kernel @pred_read_wide(buffer_t %out, buffer_t %in) {
  %v = call v64i16 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v64i16 %v, zeroinitializer
  %q = call v16i1 @genx.rdpredregion(v64i1 %p, i32 48)
  %r = select v16i1 %q, v16i32 ramp(1,1), v16i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

// launch: pred_read_logic $DATA
kernel @pred_read_logic(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %low = call v8i1 @genx.rdpredregion(v32i1 %p, i32 8)
  %high = call v8i1 @genx.rdpredregion(v32i1 %p, i32 24)
  %q = xor v8i1 %low, %high
  %r = select v8i1 %q, v8i32 ramp(1,1), v8i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v8i32 %r)
  ret void
}

// launch: pred_read_select $DATA
kernel @pred_read_select(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %q = call v16i1 @genx.rdpredregion(v32i1 %p, i32 16)
  %r = select v16i1 %q, v16i32 ramp(1,1), v16i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

// launch: pred_write $DATA
kernel @pred_write(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %w = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 9)
  %x = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 12)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %a = icmp slt v8i32 %w, zeroinitializer
  %b = icmp slt v8i32 %x, %w
  %q = xor v8i1 %a, %b
  %both = call v32i1 @genx.wrpredregion(v32i1 %p, v8i1 %q, i32 16)
  %r = select v32i1 %both, v32i32 ramp(1,1), v32i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v32i32 %r)
  ret void
}

// launch: pred_write_compare $DATA
kernel @pred_write_compare(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %w = call v8i32 @genx.oword.ld(i32 0, i32 %in, i32 9)
  %p = icmp sgt v32i32 %v, zeroinitializer
  %q = icmp slt v8i32 %w, zeroinitializer
  %both = call v32i1 @genx.wrpredregion(v32i1 %p, v8i1 %q, i32 8)
  %r = select v32i1 %both, v32i32 ramp(1,1), v32i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v32i32 %r)
  ret void
}

// launch: masked_cmp $DATA
kernel @masked_cmp(buffer_t %out, buffer_t %in) {
entry:
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %w = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %old = icmp slt v16i32 %w, zeroinitializer
  %p = icmp sgt v16i32 %v, zeroinitializer
  %if = call { v32i1, v16i1, i1 } @genx.simdcf.goto(v32i1 splat(1), v16i1 zeroinitializer, v16i1 %p)
  %em = extractvalue { v32i1, v16i1, i1 } %if, 0
  %rm = extractvalue { v32i1, v16i1, i1 } %if, 1
  %none = extractvalue { v32i1, v16i1, i1 } %if, 2
  br i1 %none, label %end, label %then
then:
  %on = shufflevector v32i1 %em, v32i1 undef, v16i32 ramp(0,1)
  %x = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 8)
  %new = icmp slt v16i32 %x, %v
  %merged = select v16i1 %on, v16i1 %new, v16i1 %old
  br label %end
end:
  %q = phi v16i1 [ %old, %entry ], [ %merged, %then ]
  %joined = call { v32i1, i1 } @genx.simdcf.join(v32i1 %em, v16i1 %rm)
  %r = select v16i1 %q, v16i32 ramp(1,1), v16i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

// launch: masked_cmp_kept $DATA
kernel @masked_cmp_kept(buffer_t %out, buffer_t %in) {
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %w = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %old = icmp slt v16i32 %w, zeroinitializer
  %p = icmp sgt v16i32 %v, zeroinitializer
  %new = icmp slt v16i32 %w, %v
  %q = select v16i1 %p, v16i1 %new, v16i1 %old
  %r = select v16i1 %q, v16i32 ramp(1,1), v16i32 splat(-1)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %r)
  ret void
}

// launch: byte_wrregion $DATA
kernel @byte_wrregion(buffer_t %out, buffer_t %in) {
  %v = call v64i8 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %w = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 9)
  %p = icmp sgt v16i32 %w, zeroinitializer
  %r = call v64i8 @genx.wrregioni(v64i8 %v, v16i8 ramp(100,1), i32 0, i32 16, i32 1, i16 21, i32 undef, v16i1 %p)
  call void @genx.oword.st(i32 %out, i32 0, v64i8 %r)
  ret void
}

// launch: byte_wrregion_kept $DATA
kernel @byte_wrregion_kept(buffer_t %out, buffer_t %in) {
  %v = call v64i8 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %r = call v64i8 @genx.wrregioni(v64i8 %v, v16i8 ramp(100,1), i32 0, i32 16, i32 1, i16 21, i32 undef, i1 true)
  call void @genx.oword.st(i32 %out, i32 0, v64i8 %r)
  ret void
}

; Each thread has a volatile global of its own, in its registers.
@own = internal global v16i32 zeroinitializer, align 64 #0
attributes #0 = { "genx_volatile" "genx_byte_offset"="0" }

// launch: vload_vstore global=4 local=4 $DATA
kernel @vload_vstore(buffer_t %out, buffer_t %in) {
entry:
  %ids = call v3i32 @genx.local.id()
  %id = extractelement v3i32 %ids, i32 0
  %at = shl i32 %id, 2
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 %at)
  call void @genx.vstore(v16i32 %v, v16i32* @own)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %unused = call v16i32 @genx.vload(v16i32* @own)
  %old = call v16i32 @genx.vload(v16i32* @own)
  %new = add v16i32 %old, ramp(v16i32 0,1)
  call void @genx.vstore(v16i32 %new, v16i32* @own)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %id
  br i1 %again, label %head, label %end
end:
  %r = call v16i32 @genx.vload(v16i32* @own)
  call void @genx.oword.st(i32 %out, i32 %at, v16i32 %r)
  ret void
}

// define: EDGES int[256] int[64]:edges

// launch: mul_wide $EDGES
kernel @mul_wide(buffer_t %out, buffer_t %in) {
  %a = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %c = call v16i16 @genx.oword.ld(i32 0, i32 %in, i32 8)
  %d = call v16i16 @genx.oword.ld(i32 0, i32 %in, i32 10)
  %signed = call v16i64 @genx.ssmul(v16i32 %a, v16i32 %b)
  %unsigned = call v16i64 @genx.uumul(v16i32 %a, v16i32 %b)
  %narrow = call v16i64 @genx.ssmul(v16i16 %c, v16i16 %d)
  call void @genx.oword.st(i32 %out, i32 0, v16i64 %signed)
  call void @genx.oword.st(i32 %out, i32 8, v16i64 %unsigned)
  call void @genx.oword.st(i32 %out, i32 16, v16i64 %narrow)
  ret void
}

// launch: mul_sat $EDGES
kernel @mul_sat(buffer_t %out, buffer_t %in) {
  %a = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %signed = call v16i32 @genx.ssmul.sat(v16i32 %a, v16i32 %b)
  %unsigned = call v16i16 @genx.uumul.sat(v16i32 %a, v16i32 %b)
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %signed)
  call void @genx.oword.st(i32 %out, i32 4, v16i16 %unsigned)
  ret void
}

// launch: mul_sat_kept $EDGES
kernel @mul_sat_kept(buffer_t %out, buffer_t %in) {
  %a = call v16i16 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v16i16 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %r = call v16i16 @genx.ssmul.sat(v16i16 %a, v16i16 %b)
  call void @genx.oword.st(i32 %out, i32 0, v16i16 %r)
  ret void
}

// launch: imad $EDGES
kernel @imad(buffer_t %out, buffer_t %in) {
  %a = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %c = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 8)
  %s = call { v16i32, v16i32 } @genx.simad(v16i32 %a, v16i32 %b, v16i32 %c)
  %u = call { v16i32, v16i32 } @genx.uimad(v16i32 %a, v16i32 %b, v16i32 %c)
  %s.high = extractvalue { v16i32, v16i32 } %s, 0
  %s.low = extractvalue { v16i32, v16i32 } %s, 1
  %u.high = extractvalue { v16i32, v16i32 } %u, 0
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %s.high)
  call void @genx.oword.st(i32 %out, i32 4, v16i32 %s.low)
  call void @genx.oword.st(i32 %out, i32 8, v16i32 %u.high)
  ret void
}

// launch: lzd_kept $EDGES
kernel @lzd_kept(buffer_t %out, buffer_t %in) {
  %v = call v32i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %r = call v32i32 @genx.lzd(v32i32 %v)
  call void @genx.oword.st(i32 %out, i32 0, v32i32 %r)
  ret void
}

// launch: carries_kept $EDGES
kernel @carries_kept(buffer_t %out, buffer_t %in) {
  %a = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 0)
  %b = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 4)
  %add = call { v16i32, v16i32 } @genx.addc(v16i32 %a, v16i32 %b)
  %sub = call { v16i32, v16i32 } @genx.subb(v16i32 %a, v16i32 %b)
  %carry = extractvalue { v16i32, v16i32 } %add, 0
  %sum = extractvalue { v16i32, v16i32 } %add, 1
  %borrow = extractvalue { v16i32, v16i32 } %sub, 0
  %difference = extractvalue { v16i32, v16i32 } %sub, 1
  call void @genx.oword.st(i32 %out, i32 0, v16i32 %carry)
  call void @genx.oword.st(i32 %out, i32 4, v16i32 %sum)
  call void @genx.oword.st(i32 %out, i32 8, v16i32 %borrow)
  call void @genx.oword.st(i32 %out, i32 12, v16i32 %difference)
  ret void
}
