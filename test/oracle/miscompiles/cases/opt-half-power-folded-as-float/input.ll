target triple = "x86_64-unknown-linux-gnu"

define void @square(ptr %out) {
  %r = call half @llvm.powi.f16.i32(half 0xH4200, i32 2)
  store half %r, ptr %out, align 2
  ret void
}
declare half @llvm.powi.f16.i32(half, i32)
