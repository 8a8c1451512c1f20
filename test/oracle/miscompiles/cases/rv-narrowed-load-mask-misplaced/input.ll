target triple = "riscv64-unknown-linux-gnu"

define i16 @field(i16* %p, i32* %out) {
  %v = load i16, i16* %p
  %low = and i16 %v, 4095
  %flipped = xor i16 %low, -1
  %w = zext i16 %flipped to i32
  store i32 %w, i32* %out
  %again = load i16, i16* %p
  %r = and i16 %again, 4095
  ret i16 %r
}
