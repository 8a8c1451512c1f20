target triple = "aarch64-unknown-linux-gnu"

define tailcc i64 @last(i64 %k, i128 %a, i128 %b, i64 %c) noinline {
  %h = lshr i128 %a, 64
  %t = trunc i128 %h to i64
  %r = add i64 %t, %c
  ret i64 %r
}
define tailcc i64 @relay(i64 %k, i128 %a, i128 %b, i64 %c) noinline {
  %r = musttail call tailcc i64 @last(i64 %k, i128 %a, i128 %b, i64 %c)
  ret i64 %r
}
define i64 @start(i128 %a, i128 %b, i64 %c) {
  %r = call tailcc i64 @relay(i64 0, i128 %a, i128 %b, i64 %c)
  ret i64 %r
}
