; memcpy, memmove and memset: of fixed and variable length, zero too, at every alignment, in and
; between the address spaces. Each overlapping move goes up in some items and down in others.
@shared = internal addrspace(3) global [64 x [64 x i8]] undef, align 16
@table = internal addrspace(2) constant [39 x i8] c"the quick brown fox jumps over lazy dog"

define void @item(i64 %i, ptr addrspace(1) %out) {
entry:
  %own = alloca [300 x i8], align 4
  br label %fill
fill:
  %k = phi i64 [0, %entry], [%next, %fill]
  %next = add i64 %k, 1
  %noise = mul i64 %next, u0x9E3779B97F4A7C15
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %k
  store i64 %noise, ptr addrspace(1) %at
  %filled = icmp eq i64 %next, 256
  br i1 %filled, label %move, label %fill
move:
  %byte = trunc i64 %i to i8
  %short = trunc i64 %i to i32
  %few = and i64 %i, 7
  %moving = getelementptr i8, ptr addrspace(1) %out, i64 %i
  %at_30 = getelementptr i8, ptr addrspace(1) %out, i64 30
  call void @llvm.memmove(ptr addrspace(1) %moving, ptr addrspace(1) %at_30, i64 231, i1 false)

  %moving_400 = getelementptr i8, ptr addrspace(1) %moving, i64 400
  %at_432 = getelementptr i8, ptr addrspace(1) %out, i64 432
  call void @llvm.memmove(ptr addrspace(1) align 4 %at_432, ptr addrspace(1) %moving_400, i32 %short, i1 false)
  %moving_600 = getelementptr i8, ptr addrspace(1) %moving, i64 600
  %at_632 = getelementptr i8, ptr addrspace(1) %out, i64 632
  call void @llvm.memmove(ptr addrspace(1) %moving_600, ptr addrspace(1) align 4 %at_632, i64 30, i1 false)

  %at_800 = getelementptr i8, ptr addrspace(1) %out, i64 800
  call void @llvm.memcpy(ptr addrspace(1) align 16 %at_800, ptr addrspace(1) %moving, i64 191, i1 true)
  %moving_1000 = getelementptr i8, ptr addrspace(1) %moving, i64 1000
  call void @llvm.memset(ptr addrspace(1) %moving_1000, i8 %byte, i64 %i, i1 false)
  %at_1200 = getelementptr i8, ptr addrspace(1) %out, i64 1200
  call void @llvm.memset.inline(ptr addrspace(1) align 4 %at_1200, i8 -86, i64 47, i1 false)

  %own_moving = getelementptr i8, ptr %own, i64 %few
  %own_3 = getelementptr i8, ptr %own, i64 3
  call void @llvm.memset(ptr align 4 %own, i8 %byte, i64 300, i1 false)
  call void @llvm.memcpy(ptr %own_moving, ptr addrspace(1) %moving, i64 203, i1 false)
  call void @llvm.memmove(ptr %own_3, ptr %own_moving, i64 %i, i1 false)
  %at_1300 = getelementptr i8, ptr addrspace(1) %out, i64 1300
  call void @llvm.memmove(ptr addrspace(1) align 4 %at_1300, ptr align 4 %own, i64 299, i1 false)

  %row = getelementptr [64 x i8], ptr addrspace(3) @shared, i64 %i
  %row_moving = getelementptr i8, ptr addrspace(3) %row, i64 %few
  call void @llvm.memset(ptr addrspace(3) align 16 %row, i8 1, i64 64, i1 false)
  call void @llvm.memcpy.inline(ptr addrspace(3) %row_moving, ptr addrspace(2) @table, i64 39, i1 false)
  call void @llvm.memmove(ptr addrspace(3) %row_moving, ptr addrspace(3) %row, i64 50, i1 false)
  %at_1700 = getelementptr i8, ptr addrspace(1) %out, i64 1700
  call void @llvm.memcpy(ptr addrspace(1) align 4 %at_1700, ptr addrspace(3) align 4 %row, i64 %i, i1 false)
  ret void
}
