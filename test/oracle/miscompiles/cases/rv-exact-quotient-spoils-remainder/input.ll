target triple = "riscv64-unknown-linux-gnu"

define i64 @split(i64 %bytes, ptr %left) {
  %rest = srem i64 %bytes, 4096
  store i64 %rest, ptr %left
  %pages = sdiv exact i64 %bytes, 4096
  ret i64 %pages
}
