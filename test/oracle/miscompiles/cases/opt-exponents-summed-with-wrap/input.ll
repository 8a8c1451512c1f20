target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.ldexp.f64.i32(double, i32)
define double @twice(double %x) {
  %a = call reassoc double @llvm.ldexp.f64.i32(double %x, i32 2147483647)
  %b = call reassoc double @llvm.ldexp.f64.i32(double %a, i32 2147483646)
  ret double %b
}
