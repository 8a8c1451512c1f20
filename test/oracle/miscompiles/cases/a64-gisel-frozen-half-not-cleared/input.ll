target triple = "aarch64-unknown-linux-gnu"

define i64 @bucket(i64 %key, i64 %buckets) {
  %low = trunc i64 %key to i32
  %fixed = freeze i32 %low
  %wide = zext i32 %fixed to i64
  %r = udiv i64 %wide, %buckets
  ret i64 %r
}
