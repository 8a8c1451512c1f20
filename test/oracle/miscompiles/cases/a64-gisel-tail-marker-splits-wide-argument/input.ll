target triple = "aarch64-unknown-linux-gnu"

declare void @record(i64, i64, i64, i64, i64, i128, i128)

define void @forward(i128 %low, i128 %high) nounwind {
  tail call void @record(i64 1, i64 2, i64 3, i64 4, i64 5, i128 %low, i128 %high)
  ret void
}
