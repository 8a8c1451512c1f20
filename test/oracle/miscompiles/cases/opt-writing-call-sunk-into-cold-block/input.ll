target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@mark = global i32 0

define i32 @stamp() noinline nounwind willreturn memory(write) {
  store i32 9, ptr @mark
  ret i32 3
}

define i32 @scan(i32 %count, i32 %rare) !prof !0 {
entry:
  %step = call i32 @stamp()
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i32 %at, %rare
  br i1 %hit, label %cold, label %latch, !prof !1
cold:
  %far = add i32 %at, %step
  br label %latch
latch:
  %from = phi i32 [ %at, %loop ], [ %far, %cold ]
  %next = add i32 %from, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done, !prof !2
done:
  ret i32 %next
}

!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 1, i32 100000}
!2 = !{!"branch_weights", i32 3, i32 1}
