; A 64-bit operand of inline assembly is a GPRPair. This one lives across a statement that clobbers
; every pair, so it has to be spilled.
target triple = "thumbv7m-unknown-none-eabi"

define dso_local void @keep_ticks(ptr %from, ptr %to) nounwind {
  %ticks = call i64 asm sideeffect "ldrd $0, ${0:H}, [$1]", "=&r,r"(ptr %from)
  call void asm sideeffect "", "~{r0},~{r2},~{r4},~{r6},~{r8},~{r10},~{r12}"()
  call void asm sideeffect "strd $0, ${0:H}, [$1]", "r,r"(i64 %ticks, ptr %to)
  ret void
}
