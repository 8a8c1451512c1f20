target triple = "aarch64-unknown-linux-gnu"

define i32 @is_quadruple(i16 %a, i16 %b) {
  %four = shl i16 %b, 2
  %same = icmp eq i16 %a, %four
  %r = zext i1 %same to i32
  ret i32 %r
}
