; The input of the tutorial in docs/writing-a-pass.md.
target triple = "aarch64-unknown-linux-gnu"

define i32 @midpoint(i32 %low, i32 %high, i32 %bytes) {
  %words = udiv i32 %bytes, 4
  %sum = add i32 %low, %high
  %middle = sdiv i32 %sum, 2
  %lines = udiv i32 %bytes, 64
  %partial = add i32 %middle, %words
  %total = add i32 %partial, %lines
  ret i32 %total
}
