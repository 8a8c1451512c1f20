target triple = "riscv64-unknown-linux-gnu"

define i32 @blend(i64* %p, i64* %q, i32 %x, i32* %out) {
  %a = load i64, i64* %p
  %byte = and i64 %a, 255
  %inverse = xor i64 %byte, 255
  %b = load i64, i64* %q
  %both = or i64 %inverse, %b
  %t = trunc i64 %both to i32
  %r = and i32 %t, 65535
  %low = and i32 %x, 65535
  store i32 %low, i32* %out
  ret i32 %r
}
