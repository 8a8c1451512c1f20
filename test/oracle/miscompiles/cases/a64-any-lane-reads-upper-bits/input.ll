target triple = "aarch64-unknown-linux-gnu"

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>)
define i32 @anyodd(ptr %from) {
  %lanes = load <4 x i16>, ptr %from
  %odd = trunc <4 x i16> %lanes to <4 x i1>
  %any = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %odd)
  %result = zext i1 %any to i32
  ret i32 %result
}
