; Work for the other stages.

// launch: pointers global=2 local=1 int[32] ==ramp(5,1) int[32]:ramp int[1]:40 ==42
kernel @pointers(v16i32 addrspace(1)* align 64 %out, v16i32 addrspace(1)* align 64 %in, i32 addrspace(1)* align 4 %count) {
  %id = call i32 @genx.group.id.x()
  %index = zext i32 %id to i64
  %from = getelementptr inbounds v16i32, v16i32 addrspace(1)* %in, i64 %index
  %to = getelementptr inbounds v16i32, v16i32 addrspace(1)* %out, i64 %index
  %v = load v16i32, v16i32 addrspace(1)* %from, align 64
  %r = add v16i32 %v, splat(v16i32 5)
  store v16i32 %r, v16i32 addrspace(1)* %to, align 64
  %old = atomicrmw add i32 addrspace(1)* %count, i32 1 monotonic, align 4
  ret void
}

@format = internal addrspace(2) constant [14 x i8] c"%d %.1f %v4d\0A\00"
declare spir_func i32 @printf(i8 addrspace(2)*, ...)

// launch: prints global=2 local=1 changes=none int[8]:ramp
kernel @prints(buffer_t %in) {
  %id = call i32 @genx.group.id.x()
  %v = call v4i32 @genx.oword.ld(i32 0, i32 %in, i32 %id)
  %text = getelementptr [14 x i8], [14 x i8] addrspace(2)* @format, i64 0, i64 0
  %status = call spir_func i32 (i8 addrspace(2)*, ...) @printf(i8 addrspace(2)* %text, i32 %id, float 1.5, v4i32 %v)
  ret void
}

// launch: print_buffer int[4] ==1
kernel @print_buffer(buffer_t %out) {
  %address = call i64 @genx.print.buffer()
  %counter = inttoptr i64 %address to i32 addrspace(1)*
  %used = load i32, i32 addrspace(1)* %counter
  %is.empty = icmp eq i32 %used, 4
  %r = select i1 %is.empty, v4i32 splat(1), v4i32 splat(2)
  call void @genx.oword.st(i32 %out, i32 0, v4i32 %r)
  ret void
}

declare void @llvm.memcpy.p1i8.p1i8.i64(i8 addrspace(1)*, i8 addrspace(1)*, i64, i1)
declare void @llvm.memset.p1i8.i64(i8 addrspace(1)*, i8, i64, i1)

// launch: copies char[75] ==ramp char[75]:ramp char[7] ==9,9,9,9,9,0,0 long:5
kernel @copies(i8 addrspace(1)* %out, i8 addrspace(1)* %in, i8 addrspace(1)* %filled, i64 %count) {
  call void @llvm.memcpy.p1i8.p1i8.i64(i8 addrspace(1)* align 4 %out, i8 addrspace(1)* align 4 %in, i64 75, i1 false)
  call void @llvm.memset.p1i8.i64(i8 addrspace(1)* %filled, i8 9, i64 %count, i1 false)
  ret void
}

// launch: patterns float[32]:2 ==-4,8 float[32]:-3,3 int[32]:1,20 ==1,-5 int[32]:7,-5
kernel @patterns(buffer_t %reals, buffer_t %factors, buffer_t %least, buffer_t %others) {
  %a = call v32f32 @genx.oword.ld(i32 0, i32 %reals, i32 0)
  %b = call v32f32 @genx.oword.ld(i32 0, i32 %factors, i32 0)
  %product = fmul contract v32f32 %a, %b
  %sum = fadd contract v32f32 %product, %a
  call void @genx.oword.st(i32 %reals, i32 0, v32f32 %sum)
  %x = call v32i32 @genx.oword.ld(i32 0, i32 %least, i32 0)
  %y = call v32i32 @genx.oword.ld(i32 0, i32 %others, i32 0)
  %less = icmp slt v32i32 %x, %y
  %min = select v32i1 %less, v32i32 %x, v32i32 %y
  call void @genx.oword.st(i32 %least, i32 0, v32i32 %min)
  ret void
}
