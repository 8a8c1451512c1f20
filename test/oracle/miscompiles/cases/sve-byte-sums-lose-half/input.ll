target triple = "aarch64-unknown-linux-gnu"

define i64 @total(ptr %bytes, <2 x i64> %start) vscale_range(1,16) {
  %v = load <16 x i8>, ptr %bytes, align 1
  %wide = zext <16 x i8> %v to <16 x i64>
  %sums = call <2 x i64> @llvm.vector.partial.reduce.add(<2 x i64> %start, <16 x i64> %wide)
  %r = call i64 @llvm.vector.reduce.add(<2 x i64> %sums)
  ret i64 %r
}
