target triple = "aarch64-unknown-linux-gnu"

define i64 @scaled(i16 signext %step, i64 %base) {
  %wide = sext i16 %step to i64
  %r = xor i64 %wide, %base
  ret i64 %r
}
