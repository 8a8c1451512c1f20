target triple = "aarch64-unknown-linux-gnu"

define double @lower(double %a, double %b) {
  %first = fcmp nnan nsz ole double %a, %b
  %r = select i1 %first, double %a, double %b
  ret double %r
}
