target triple = "x86_64-unknown-linux-gnu"

declare bfloat @source()
declare void @sink(bfloat, float)
define void @relay() {
  %value = call bfloat @source()
  call void @sink(bfloat %value, float 2.0)
  ret void
}
