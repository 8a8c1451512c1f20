target triple = "x86_64-unknown-linux-gnu"

declare double @fmod(double, double)
define i32 @rest(double nofpclass(inf) %x) {
  %r = call double @fmod(double %x, double 3.0)
  %bad = fcmp uno double %r, 0.0
  %z = zext i1 %bad to i32
  ret i32 %z
}
