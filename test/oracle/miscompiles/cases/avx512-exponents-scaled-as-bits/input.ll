target triple = "x86_64-unknown-linux-gnu"

define <4 x float> @scaled(<4 x float> %v, <4 x i32> %by) {
  %r = call <4 x float> @llvm.ldexp.v4f32.v4i32(<4 x float> %v, <4 x i32> %by)
  ret <4 x float> %r
}
