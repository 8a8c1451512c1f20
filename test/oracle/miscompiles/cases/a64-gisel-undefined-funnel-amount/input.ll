target triple = "aarch64-unknown-linux-gnu"

declare i64 @llvm.fshl.i64(i64, i64, i64)
define i64 @any_window(i64 %high, i64 %low) {
  %r = call i64 @llvm.fshl.i64(i64 %high, i64 %low, i64 undef)
  ret i64 %r
}
