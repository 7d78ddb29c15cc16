; A kernel as SPIR-V's translator describes it: by attributes, without !genx.kernels. It is complete
; IR, and its intrinsics have their usual names.
target triple = "spir64-unknown-unknown"

declare <4 x i32> @llvm.genx.oword.ld.v4i32(i32, i32, i32)
declare void @llvm.genx.oword.st.v4i32(i32, i32, <4 x i32>)

define spir_kernel void @attributes(i32 addrspace(1)* %first, i32 "VCArgumentKind"="2" "VCArgumentDesc"="buffer_t" %out, i32 %n) #0 {
  store i32 %n, i32 addrspace(1)* %first
  call void @llvm.genx.oword.st.v4i32(i32 254, i32 3, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %v = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 254, i32 3)
  call void @llvm.genx.oword.st.v4i32(i32 %out, i32 0, <4 x i32> %v)
  ret void
}

attributes #0 = { "VCFunction" "VCSLMSize"="64" }
