target triple = "x86_64-unknown-linux-gnu"

define void @mark_below(ptr %grid) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 1, %entry ], [ %i1, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j1, %step ]
  br label %body
body:
  %at = getelementptr inbounds [8 x i32], ptr %grid, i64 %j, i64 %i
  store i32 1, ptr %at
  %j1 = add nuw nsw i64 %j, 1
  br label %step
step:
  %below = icmp slt i64 %j1, %i
  %inside = icmp slt i64 %j1, 50
  %more = and i1 %below, %inside
  br i1 %more, label %inner, label %latch
latch:
  %i1 = add nuw nsw i64 %i, 1
  %again = icmp slt i64 %i1, 8
  br i1 %again, label %outer, label %out
out:
  ret void
}
