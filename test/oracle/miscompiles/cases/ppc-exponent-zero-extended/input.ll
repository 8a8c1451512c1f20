target triple = "powerpc64le-unknown-linux-gnu"

declare double @llvm.ldexp.f64.i32(double, i32)
define double @scale(double %x, ptr %by) {
  %e = load i32, ptr %by
  %r = call double @llvm.ldexp.f64.i32(double %x, i32 %e)
  ret double %r
}
