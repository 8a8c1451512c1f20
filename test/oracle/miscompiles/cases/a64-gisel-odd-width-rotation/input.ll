target triple = "aarch64-unknown-linux-gnu"

define i11 @turn(i11 %bits, i11 %by) {
  %r = call i11 @llvm.fshr.i11(i11 %bits, i11 %bits, i11 %by)
  ret i11 %r
}
declare i11 @llvm.fshr.i11(i11, i11, i11)
