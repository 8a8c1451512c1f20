target triple = "x86_64-unknown-linux-gnu"

declare half @llvm.fma.f16(half, half, half)
define void @accumulate(ptr %terms) {
  %second = getelementptr half, ptr %terms, i64 1
  %third = getelementptr half, ptr %terms, i64 2
  %a = load half, ptr %terms
  %b = load half, ptr %second
  %c = load half, ptr %third
  %sum = call half @llvm.fma.f16(half %a, half %b, half %c)
  store half %sum, ptr %terms
  ret void
}
