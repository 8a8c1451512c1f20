target triple = "x86_64-unknown-linux-gnu"

define double @at_least(double %x) {
  %r = call double @llvm.maximumnum.f64(double 2.5, double %x)
  ret double %r
}
