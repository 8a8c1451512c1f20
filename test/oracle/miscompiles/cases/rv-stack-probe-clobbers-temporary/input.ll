target triple = "riscv64-unknown-linux-gnu"

declare i64 @consume(ptr, i64, i64, i64, i64, i64, i64, i64)
define i64 @gather(ptr %in, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g) "probe-stack"="inline-asm" {
entry:
  %buffer = alloca [40000 x i8], align 8
  %second = getelementptr i64, ptr %in, i64 1
  %x = load i64, ptr %in
  %y = load i64, ptr %second
  %skip = icmp eq i64 %x, %y
  br i1 %skip, label %out, label %work
work:
  %sum = add i64 %x, %y
  store i64 %a, ptr %in
  %r = call i64 @consume(ptr %buffer, i64 %sum, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g)
  ret i64 %r
out:
  ret i64 0
}
