target triple = "x86_64-unknown-linux-gnu"

declare i16 @llvm.vector.reduce.add.v4i16(<4 x i16>)
define i32 @total(i16 %x) {
  %v = insertelement <4 x i16> zeroinitializer, i16 %x, i64 0
  %m = mul <4 x i16> %v, <i16 1, i16 1, i16 0, i16 0>
  %o = or <4 x i16> <i16 2, i16 2, i16 2, i16 2>, %m
  %s = call i16 @llvm.vector.reduce.add.v4i16(<4 x i16> %o)
  %r = sext i16 %s to i32
  ret i32 %r
}
