; Calls a module's @item 64 times under lli, and prints the results as a fill for tests/launch.
@out = addrspace(1) global [64 x [256 x i64]] zeroinitializer, align 64
@format = constant [6 x i8] c"%llu,\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  br label %run
run:
  %i = phi i64 [0, %entry], [%next_i, %run]
  %own = getelementptr [256 x i64], ptr addrspace(1) @out, i64 %i
  call void @item(i64 %i, ptr addrspace(1) %own)
  %next_i = add i64 %i, 1
  %ran = icmp eq i64 %next_i, 64
  br i1 %ran, label %print, label %run
print:
  %k = phi i64 [0, %run], [%next_k, %print]
  %at = getelementptr i64, ptr addrspace(1) @out, i64 %k
  %value = load i64, ptr addrspace(1) %at
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  %next_k = add i64 %k, 1
  %printed = icmp eq i64 %next_k, 16384
  br i1 %printed, label %done, label %print
done:
  ret i32 0
}
