target triple = "aarch64-unknown-linux-gnu"

declare void @fill(ptr, i64)
define i64 @by_size(i64 %n) "probe-stack"="inline-asm" "frame-pointer"="none" {
entry:
  %buffer = alloca [100000 x i8], align 8
  %small = icmp ult i64 %n, 5
  br i1 %small, label %out, label %large
large:
  %exact = icmp eq i64 %n, 5
  br i1 %exact, label %five, label %more
five:
  call void @fill(ptr %buffer, i64 50)
  br label %read
more:
  call void @fill(ptr %buffer, i64 %n)
  call void @fill(ptr %buffer, i64 60)
  br label %read
read:
  %v = load i64, ptr %buffer
  br label %out
out:
  %r = phi i64 [ 0, %entry ], [ %v, %read ]
  ret i64 %r
}
