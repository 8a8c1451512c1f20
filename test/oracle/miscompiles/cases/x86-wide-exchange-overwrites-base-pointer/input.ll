target triple = "x86_64-unknown-linux-gnu"

declare void @touch(ptr, ptr)

define i64 @swap_pair(i64 %bytes, i128 %wanted) nounwind {
  %pair = alloca i128, align 64
  %extra = alloca i8, i64 %bytes
  store i128 5, ptr %pair, align 64
  call void @touch(ptr %pair, ptr %extra)
  %old = cmpxchg ptr %pair, i128 5, i128 %wanted seq_cst seq_cst, align 16
  %r = load i64, ptr %pair
  ret i64 %r
}
