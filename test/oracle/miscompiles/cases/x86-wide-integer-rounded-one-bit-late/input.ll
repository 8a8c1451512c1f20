target triple = "x86_64-unknown-linux-gnu"

define double @as_real(ptr %in) {
  %n = load i200, ptr %in
  %r = sitofp i200 %n to double
  ret double %r
}
