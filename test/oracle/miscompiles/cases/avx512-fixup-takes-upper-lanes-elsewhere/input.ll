target triple = "x86_64-unknown-linux-gnu"

define <4 x float> @mend(<4 x float> %a, <4 x float> %b, <4 x i32> %table) {
  %r = call <4 x float> @llvm.x86.avx512.mask.fixupimm.ss(<4 x float> %a, <4 x float> %b, <4 x i32> %table, i32 0, i8 -2, i32 4)
  ret <4 x float> %r
}
declare <4 x float> @llvm.x86.avx512.mask.fixupimm.ss(<4 x float>, <4 x float>, <4 x i32>, i32, i8, i32)
