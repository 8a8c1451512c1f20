target triple = "aarch64-unknown-linux-gnu"

declare i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1>, i1)
define i64 @first_negative(ptr %values) {
  %v = load <4 x i32>, ptr %values, align 4
  %negative = icmp slt <4 x i32> %v, zeroinitializer
  %index = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %negative, i1 false)
  ret i64 %index
}
