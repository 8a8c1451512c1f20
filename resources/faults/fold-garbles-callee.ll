; At minsize, the calls go through a register. The three corners and the frame pointer take all four
; callee-saved low registers, so the address is spilled, and folded back into the calls.
target triple = "thumbv6m-unknown-none-eabi"

declare dso_local void @draw_edge(i32, i32, i32)

define dso_local void @outline(i32 %a, i32 %b, i32 %c) minsize nounwind optsize "frame-pointer"="all" {
  call void @draw_edge(i32 %a, i32 %b, i32 %c)
  call void @draw_edge(i32 %b, i32 %c, i32 %a)
  call void @draw_edge(i32 %c, i32 %a, i32 %b)
  call void @draw_edge(i32 %a, i32 %c, i32 %b)
  ret void
}
