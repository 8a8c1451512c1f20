target triple = "x86_64-unknown-linux-gnu"

declare double @fdim(double, double) readnone nounwind willreturn
define double @excess() {
  %r = call double @fdim(double 0x7FF0000000000000, double 0x7FF0000000000000)
  ret double %r
}
