target triple = "aarch64-unknown-linux-gnu"

define void @publish(ptr %slot, half %level) {
  %bits = bitcast half %level to i16
  store atomic i16 %bits, ptr %slot seq_cst, align 2
  ret void
}
