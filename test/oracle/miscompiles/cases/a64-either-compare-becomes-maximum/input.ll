target triple = "aarch64-unknown-linux-gnu"

define i1 @either_reaches(double %a, double %b, double %limit) {
  %first = fcmp oge double %a, %limit
  %second = fcmp oge double %b, %limit
  %r = or i1 %first, %second
  ret i1 %r
}
