target triple = "aarch64-unknown-linux-gnu"

define i32 @always(i1 %by) {
  %moved = shl i1 true, %by
  %either = select i1 %by, i1 true, i1 %moved
  %wide = zext i1 %either to i32
  ret i32 %wide
}
