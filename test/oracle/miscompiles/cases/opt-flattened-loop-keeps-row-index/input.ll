target triple = "x86_64-unknown-linux-gnu"

define void @repeat_heads(ptr %to, ptr %from) {
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i1, %next ]
  %start = mul i64 %i, 4
  %head = getelementptr i32, ptr %from, i64 %start
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j1, %column ]
  %v = load i32, ptr %head
  %k = add i64 %j, %start
  %at = getelementptr i32, ptr %to, i64 %k
  store i32 %v, ptr %at
  %j1 = add nuw nsw i64 %j, 1
  %more = icmp ult i64 %j1, 4
  br i1 %more, label %column, label %next
next:
  %i1 = add i64 %i, 1
  %again = icmp slt i64 %i1, 3
  br i1 %again, label %row, label %out
out:
  ret void
}
