; The ids of hardware threads, which the simulator hands out the same way in each run.
// answer: each

// launch: hardware_id global=64 local=16 int[256]
kernel @hardware_id(buffer_t %out) {
  %ids = call v3i32 @genx.local.id()
  %local = extractelement v3i32 %ids, i32 0
  %group = call i32 @genx.group.id.x()
  %first = shl i32 %group, 4
  %at = add i32 %first, %local
  %id = call i32 @genx.get.hwid()
  %v = insertelement v4i32 zeroinitializer, i32 %id, i32 0
  call void @genx.oword.st(i32 %out, i32 %at, v4i32 %v)
  ret void
}

// launch: media_id global=3,2 local=1,1 short[48]
kernel @media_id(buffer_t %out) {
  %column = call i32 @genx.group.id.x()
  %row = call i32 @genx.group.id.y()
  %first = mul i32 %row, 3
  %at = add i32 %first, %column
  %x = call i16 @genx.thread.x()
  %y = call i16 @genx.thread.y()
  %a = insertelement v8i16 zeroinitializer, i16 %x, i32 0
  %b = insertelement v8i16 %a, i16 %y, i32 1
  call void @genx.oword.st(i32 %out, i32 %at, v8i16 %b)
  ret void
}
