target triple = "riscv64-unknown-linux-gnu"

define i64 @next(ptr %state) {
  %small = load i64, ptr %state, !range !0
  %any = load i64, ptr %state
  %tagged = add i64 %any, 305419840
  ret i64 %tagged
}
!0 = !{i64 0, i64 8}
