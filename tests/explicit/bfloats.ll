; dpas with sums in bfloat. 0x3f80 is 1, 0x4000 is 2, 0x4200 is 32 and 0x4210 is 36.
// devices: dg2

// launch: dpas_bf16 ushort[64] ==0x4210 ushort[64] ==0x4200 ushort[64]:0x3f80 ushort[64]:0x4000
kernel @dpas_bf16(buffer_t %out, buffer_t %products, buffer_t %left, buffer_t %right) {
  %a.half = call v32i32 @genx.oword.ld(i32 0, i32 %left, i32 0)
  %a = call v64i32 @genx.rdregioni(v32i32 %a.half, i32 0, i32 32, i32 1, i16 0, i32 undef)
  %b.half = call v32i32 @genx.oword.ld(i32 0, i32 %right, i32 0)
  %b = call v64i32 @genx.rdregioni(v32i32 %b.half, i32 0, i32 32, i32 1, i16 0, i32 undef)
  %r = call v64i16 @genx.dpas2(v64i16 splat(16512), v64i32 %b, v64i32 %a, i32 9, i32 9, i32 8, i32 8, i32 1, i32 1)
  %s = call v64i16 @genx.dpas.nosrc0(v64i32 %b, v64i32 %a, i32 134744329)
  call void @genx.oword.st(i32 %out, i32 0, v64i16 %r)
  call void @genx.oword.st(i32 %products, i32 0, v64i16 %s)
  ret void
}

// launch: dpas_float float[32] ==36 ushort[64]:0x3f80 ushort[64]:0x4000
kernel @dpas_float(buffer_t %out, buffer_t %left, buffer_t %right) {
  %a.half = call v32i32 @genx.oword.ld(i32 0, i32 %left, i32 0)
  %a = call v64i32 @genx.rdregioni(v32i32 %a.half, i32 0, i32 32, i32 1, i16 0, i32 undef)
  %b.half = call v32i32 @genx.oword.ld(i32 0, i32 %right, i32 0)
  %b = call v64i32 @genx.rdregioni(v32i32 %b.half, i32 0, i32 32, i32 1, i16 0, i32 undef)
  %r = call v64f32 @genx.dpas2(v64f32 splat(4.0), v64i32 %b, v64i32 %a, i32 9, i32 9, i32 8, i32 8, i32 1, i32 1)
  %rows = call v32f32 @genx.rdregionf(v64f32 %r, i32 0, i32 32, i32 1, i16 128, i32 undef)
  call void @genx.oword.st(i32 %out, i32 0, v32f32 %rows)
  ret void
}
