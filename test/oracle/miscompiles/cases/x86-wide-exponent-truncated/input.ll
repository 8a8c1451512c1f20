target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.ldexp.f64.i64(double, i64)
define double @scale(double %x, i64 %by) {
  %r = call double @llvm.ldexp.f64.i64(double %x, i64 %by)
  ret double %r
}
