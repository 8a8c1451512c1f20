target triple = "aarch64-unknown-linux-gnu"

define i64 @flags(i64 %word) {
  %set = or i64 %word, 256
  %low = and i64 51, %set
  ret i64 %low
}
