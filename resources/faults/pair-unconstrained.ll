; A 64-bit operand of inline assembly is a GPRPair. Its low half is needed after a statement that
; clobbers every pair, so it has to be spilled.
target triple = "thumbv7m-unknown-none-eabi"

define dso_local i32 @keep_ticks(ptr %counter) nounwind {
  %ticks = call i64 asm sideeffect "ldrd $0, ${0:H}, [$1]", "=&r,r"(ptr %counter)
  %low = trunc i64 %ticks to i32
  call void asm sideeffect "", "~{r0},~{r2},~{r4},~{r6},~{r8},~{r10},~{r12}"()
  %next = add i32 %low, 1
  ret i32 %next
}
