target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @permute(ptr noalias %in, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %far = mul nuw nsw i64 %i, 3
  %wrapped = and i64 %far, 15
  %from = getelementptr inbounds i32, ptr %in, i64 %wrapped
  %v = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %to
  %end = icmp eq i64 %next, 16
  br i1 %end, label %done, label %loop
done:
  ret void
}
