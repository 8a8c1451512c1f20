target triple = "aarch64-unknown-linux-gnu"

define i64 @above(i64 %n, i64 %yes, i64 %no) {
  %biased = sub nsw i64 %n, -9223372036854775808
  %is = icmp sgt i64 %biased, 0
  %result = select i1 %is, i64 %yes, i64 %no
  ret i64 %result
}
