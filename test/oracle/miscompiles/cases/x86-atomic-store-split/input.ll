target triple = "x86_64-unknown-linux-gnu"

define void @publish(i64* %p, i32 %count, float %level) {
  %bits = bitcast float %level to i32
  %lo = zext i32 %count to i64
  %w = zext i32 %bits to i64
  %hi = shl i64 %w, 32
  %both = or i64 %hi, %lo
  store atomic i64 %both, i64* %p release, align 8
  ret void
}
