target triple = "aarch64-unknown-linux-gnu"

declare { i2, i1 } @llvm.smul.with.overflow.i2(i2, i2)
define i32 @overflows(i32 %x) {
  %t = trunc i32 %x to i2
  %p = call { i2, i1 } @llvm.smul.with.overflow.i2(i2 %t, i2 -2)
  %o = extractvalue { i2, i1 } %p, 1
  %r = zext i1 %o to i32
  ret i32 %r
}
