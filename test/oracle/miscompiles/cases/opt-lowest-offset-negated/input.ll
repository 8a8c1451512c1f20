target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @classify(i64 %stamp) {
entry:
  %valid = icmp sge i64 %stamp, 0
  br i1 %valid, label %rebase, label %bad
rebase:
  %most = add nsw i64 %stamp, -9223372036854775800
  %biased = add nsw i64 %most, -8
  %low = icmp sle i64 %biased, 0
  br i1 %low, label %test, label %bad
test:
  %early = icmp slt i64 %stamp, 0
  %r = zext i1 %early to i32
  ret i32 %r
bad:
  ret i32 -1
}
