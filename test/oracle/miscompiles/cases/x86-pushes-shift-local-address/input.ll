target triple = "x86_64-unknown-linux-gnu"

declare void @combine(i64, i64, i64, i64, i64, i64, i64*, i64, i64*)
define preserve_allcc void @slow(i64 %x) nounwind {
  %head = alloca i64
  %tail = alloca i64
  store i64 %x, i64* %head
  store i64 77, i64* %tail
  call void @combine(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64* %head, i64 %x, i64* %tail)
  ret void
}
