target triple = "x86_64-unknown-linux-gnu"

declare void @read_state(ptr)
declare void @closed()
define i32 @poll(i1 %is_flag) {
entry:
  %state = alloca i32, align 4
  call void @read_state(ptr %state)
  %flag = load i32, ptr %state, align 4, !range !0
  br i1 %is_flag, label %check, label %join
check:
  %off = icmp eq i32 %flag, 0
  br i1 %off, label %reset, label %join
reset:
  store i32 0, ptr %state, align 4
  br label %join
join:
  %now = load i32, ptr %state, align 4
  %ended = icmp eq i32 %now, 3
  br i1 %ended, label %end, label %open
end:
  call void @closed()
  ret i32 1
open:
  ret i32 0
}
!0 = !{i32 0, i32 2}
