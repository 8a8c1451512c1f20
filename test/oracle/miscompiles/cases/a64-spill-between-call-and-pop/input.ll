target triple = "aarch64-unknown-linux-gnu"

define fastcc i64 @ninth(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i) noinline {
  ret i64 %i
}

declare void @pause_briefly()

define i64 @relay(i64 %value) {
  %got = call fastcc i64 @ninth(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %value)
  call void @pause_briefly()
  ret i64 %got
}
