; Both bounds are live across a call, so each needs a callee-saved register of its own.
target triple = "thumbv6m-unknown-none-eabi"

declare dso_local i32 @sample()

define dso_local i32 @spread(i32 %low, i32 %high) nounwind {
  %value = call i32 @sample()
  %above = sub i32 %value, %low
  %below = sub i32 %high, %value
  %product = mul i32 %above, %below
  ret i32 %product
}
