target triple = "riscv64-unknown-linux-gnu"

@buffer = external dso_local global [16 x i8]

define ptr @through_asm() {
  %r = call ptr asm sideeffect "addi a0, a0, 1", "=&{x10},0,~{memory}"(ptr @buffer)
  ret ptr %r
}
