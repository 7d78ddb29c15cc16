; Each thread counts the steps of 16 points, in a loop that lanes leave one by one: what CM makes of
; SIMD_DO_WHILE.
declare v16f32 @llvm.fma.v16f32(v16f32, v16f32, v16f32)

kernel @mandelbrot(buffer_t %out, i32 %width, i32 %limit, float %scale) {
entry:
  %ids = call v3i32 @genx.local.id()
  %sizes = call v3i32 @genx.local.size()
  %id = extractelement v3i32 %ids, i32 0
  %size = extractelement v3i32 %sizes, i32 0
  %group = call i32 @genx.group.id.x()
  %row = call i32 @genx.group.id.y()
  %first = mul i32 %group, %size
  %thread = add i32 %first, %id
  %column = shl i32 %thread, 4
  %column.1 = insertelement v1i32 undef, i32 %column, i32 0
  %column.16 = shufflevector v1i32 %column.1, v1i32 undef, v16i32 zeroinitializer
  %columns = add v16i32 %column.16, ramp(v16i32 0,1)
  %scale.1 = insertelement v1f32 undef, float %scale, i32 0
  %scales = shufflevector v1f32 %scale.1, v1f32 undef, v16i32 zeroinitializer
  %limit.1 = insertelement v1i32 undef, i32 %limit, i32 0
  %limits = shufflevector v1i32 %limit.1, v1i32 undef, v16i32 zeroinitializer
  %row.1 = insertelement v1i32 undef, i32 %row, i32 0
  %rows = shufflevector v1i32 %row.1, v1i32 undef, v16i32 zeroinitializer
  %across = sitofp v16i32 %columns to v16f32
  %down = sitofp v16i32 %rows to v16f32
  %cx = call v16f32 @llvm.fma.v16f32(v16f32 %across, v16f32 %scales, v16f32 splat(-2.0))
  %cy = call v16f32 @llvm.fma.v16f32(v16f32 %down, v16f32 %scales, v16f32 splat(-0.125))
  br label %head

head:
  %em = phi v32i1 [ %em.next, %head ], [ splat(v32i1 1), %entry ]
  %rm = phi v16i1 [ %rm.next, %head ], [ zeroinitializer, %entry ]
  %x = phi v16f32 [ %x.next, %head ], [ zeroinitializer, %entry ]
  %y = phi v16f32 [ %y.next, %head ], [ zeroinitializer, %entry ]
  %n = phi v16i32 [ %n.next, %head ], [ zeroinitializer, %entry ]
  %on = shufflevector v32i1 %em, v32i1 undef, v16i32 ramp(0,1)
  %minus.y = fneg v16f32 %y
  %rest = call v16f32 @llvm.fma.v16f32(v16f32 %minus.y, v16f32 %y, v16f32 %cx)
  %x.new = call v16f32 @llvm.fma.v16f32(v16f32 %x, v16f32 %x, v16f32 %rest)
  %twice = fadd v16f32 %x, %x
  %y.new = call v16f32 @llvm.fma.v16f32(v16f32 %twice, v16f32 %y, v16f32 %cy)
  %n.new = add v16i32 %n, splat(v16i32 1)
  %x.next = select v16i1 %on, v16f32 %x.new, v16f32 %x
  %y.next = select v16i1 %on, v16f32 %y.new, v16f32 %y
  %n.next = select v16i1 %on, v16i32 %n.new, v16i32 %n
  %yy = fmul v16f32 %y.next, %y.next
  %norm = call v16f32 @llvm.fma.v16f32(v16f32 %x.next, v16f32 %x.next, v16f32 %yy)
  %inside = fcmp olt v16f32 %norm, splat(v16f32 4.0)
  %below = icmp slt v16i32 %n.next, %limits
  %stays = and v16i1 %inside, %below
  %while = call { v32i1, v16i1, i1 } @genx.simdcf.goto(v32i1 %em, v16i1 %rm, v16i1 %stays)
  %em.next = extractvalue { v32i1, v16i1, i1 } %while, 0
  %rm.next = extractvalue { v32i1, v16i1, i1 } %while, 1
  %none = extractvalue { v32i1, v16i1, i1 } %while, 2
  br i1 %none, label %done, label %head

done:
  %joined = call { v32i1, i1 } @genx.simdcf.join(v32i1 %em.next, v16i1 %rm.next)
  %start = mul i32 %row, %width
  %at = add i32 %start, %column
  %oword = lshr i32 %at, 2
  call void @genx.oword.st(i32 %out, i32 %oword, v16i32 %n.next)
  ret void
}
