target triple = "x86_64-unknown-linux-gnu"

define void @accumulate(ptr %low, ptr %high, i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %sum = add i128 %x, %y
  %top = lshr i128 %sum, 64
  %l = trunc i128 %sum to i64
  %h = trunc i128 %top to i64
  store i64 %l, ptr %low
  store i64 %h, ptr %high
  ret void
}
