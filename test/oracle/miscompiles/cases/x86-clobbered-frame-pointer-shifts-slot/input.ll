target triple = "x86_64-unknown-linux-gnu"

define i64 @through_slot(i64 %n) nounwind {
  %slot = alloca i64, align 64
  store i64 0, ptr %slot, align 64
  call void asm sideeffect "movq $1, $0", "=*m,r,~{rbp}"(ptr elementtype(i64) %slot, i64 %n)
  %r = load i64, ptr %slot, align 64
  ret i64 %r
}
