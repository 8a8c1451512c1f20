target triple = "riscv64-unknown-linux-gnu"

define void @shorten(ptr %from, ptr %to) {
  %long = load fp128, ptr %from
  %short = fptrunc fp128 %long to half
  store half %short, ptr %to
  ret void
}
