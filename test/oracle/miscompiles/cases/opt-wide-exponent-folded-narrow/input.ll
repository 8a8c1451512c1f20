target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.ldexp.f64.i64(double, i64)
define double @huge() {
  %r = call double @llvm.ldexp.f64.i64(double 3.0, i64 4294967298)
  ret double %r
}
