target triple = "x86_64-unknown-linux-gnu"

declare void @visit(i32)
define i32 @visit_all() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @visit(i32 %i)
  %i1 = add nsw i32 %i, 1
  call void @visit(i32 %i1)
  %i2 = add nsw i32 %i, 2
  call void @visit(i32 %i2)
  %next = add nsw i32 %i, 3
  %more = icmp slt i32 %next, 30
  br i1 %more, label %loop, label %out
out:
  %r = phi i32 [ %next, %loop ]
  ret i32 %r
}
