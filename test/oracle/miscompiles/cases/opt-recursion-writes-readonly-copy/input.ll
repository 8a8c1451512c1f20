target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @magnitude(ptr noalias readonly byval([3 x i64]) %term) {
entry:
  %flipped = alloca [3 x i64]
  %value = load i64, ptr %term
  %negative = icmp slt i64 %value, 0
  br i1 %negative, label %flip, label %done
flip:
  %opposite = xor i64 %value, -1
  store i64 %opposite, ptr %flipped
  %r = call i64 @magnitude(ptr byval([3 x i64]) %flipped)
  ret i64 %r
done:
  ret i64 %value
}
