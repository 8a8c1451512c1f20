target triple = "x86_64-unknown-linux-gnu"

declare void @note(ptr, ptr)

define void @two_pools() nounwind {
  %near = alloca [2148000000 x i8]
  %far = alloca [2148000000 x i8]
  call void @note(ptr %near, ptr %far)
  ret void
}
