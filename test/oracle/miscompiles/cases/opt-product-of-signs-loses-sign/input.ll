target triple = "x86_64-unknown-linux-gnu"

define i8 @sign_product(i8 %a, i8 %b, i8 %c) {
  %v0 = insertelement <3 x i8> poison, i8 %a, i32 0
  %v1 = insertelement <3 x i8> %v0, i8 %b, i32 1
  %v = insertelement <3 x i8> %v1, i8 %c, i32 2
  %set = icmp ne <3 x i8> %v, zeroinitializer
  %signs = sext <3 x i1> %set to <3 x i8>
  %r = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> %signs)
  ret i8 %r
}
declare i8 @llvm.vector.reduce.mul.v3i8(<3 x i8>)
