target triple = "aarch64-unknown-linux-gnu"

define i32 @above_anything(i8 %by) {
  %top = shl i8 -125, %by
  %above = icmp slt i8 undef, %top
  %wide = zext i1 %above to i32
  ret i32 %wide
}
