target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@rounds = global i64 0
@last = global i64 0

define i32 @slot() {
entry:
  br label %loop
loop:
  %left = phi i32 [ 1, %entry ], [ %less, %loop ]
  %done = phi i64 [ 0, %entry ], [ %more, %loop ]
  %more = add nsw i64 %done, 1
  %less = add nsw i32 %left, -1
  %again = icmp sgt i32 %left, 0
  br i1 %again, label %loop, label %out
out:
  %wide = zext i32 %left to i64
  store i64 %done, ptr @rounds
  store i64 %wide, ptr @last
  %r = urem i32 %less, 23
  ret i32 %r
}
