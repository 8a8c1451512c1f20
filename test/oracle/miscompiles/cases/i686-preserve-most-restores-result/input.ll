target triple = "i686-unknown-linux-gnu"

declare void @touch(ptr)

define preserve_mostcc i32 @squared(i32 %n) nounwind {
  %cell = alloca i32
  store i32 %n, ptr %cell
  call void @touch(ptr %cell)
  %now = load i32, ptr %cell
  %r = mul i32 %now, %now
  ret i32 %r
}
