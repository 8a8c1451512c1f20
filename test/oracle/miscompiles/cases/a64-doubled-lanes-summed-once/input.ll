target triple = "aarch64-unknown-linux-gnu"

declare i64 @llvm.vector.reduce.add.v2i64(<2 x i64>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
define i32 @twice_the_sum(ptr %pixel, i32 %bias) {
  %channels = load <4 x i8>, ptr %pixel, align 4
  %wide = zext <4 x i8> %channels to <4 x i32>
  %doubled = add <4 x i32> %wide, %wide
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %doubled)
  %r = sub i32 %sum, %bias
  ret i32 %r
}
