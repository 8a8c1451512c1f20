target triple = "x86_64-unknown-linux-gnu"

declare void @note(ptr)

define void @pool() nounwind "probe-stack"="inline-asm" "stack-probe-size"="16777216" {
  %bytes = alloca [2684354560 x i8]
  call void @note(ptr %bytes)
  ret void
}
