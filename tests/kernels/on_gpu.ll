; Calls a module's @item once per work-item, with 256 longs of its own. on_host.ll does the same.
target triple = "spir64"

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @items(ptr addrspace(1) %out) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr [256 x i64], ptr addrspace(1) %out, i64 %i
  call void @item(i64 %i, ptr addrspace(1) %own)
  ret void
}
