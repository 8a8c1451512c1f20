target triple = "x86_64-unknown-linux-gnu"

define double @fraction(i32 %packed) {
  %places = trunc i32 %packed to i8
  %wide = zext i8 %places to i64
  %power = shl nuw i64 1, %wide
  %real = uitofp i64 %power to double
  %share = fdiv double 3.0, %real
  ret double %share
}
