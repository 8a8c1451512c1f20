target triple = "aarch64-unknown-linux-gnu"

declare void @take(double, double, double, double, double, double, double, double, double, ...)
define void @give(<8 x i16> %v) {
  %s = insertvalue [1 x <8 x i16>] undef, <8 x i16> %v, 0
  call void (double, double, double, double, double, double, double, double, double, ...) @take(double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, [1 x <8 x i16>] alignstack(8) %s)
  ret void
}
