target triple = "riscv64-unknown-linux-gnu"

define double @at_most_zero(double %x) {
  %below = fcmp olt double %x, 0.0
  %r = select i1 %below, double %x, double 0.0
  ret double %r
}
