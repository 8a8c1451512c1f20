target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.va_start.p0(ptr)
declare i32 @first_of(ptr)

define preserve_nonecc i32 @pick(i32 %count, ...) noinline {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %r = call i32 @first_of(ptr %list)
  ret i32 %r
}

define i32 @run(i32 %x) {
  %next = add i32 %x, 1
  %r = call preserve_nonecc i32 (i32, ...) @pick(i32 1, i32 %next)
  ret i32 %r
}
