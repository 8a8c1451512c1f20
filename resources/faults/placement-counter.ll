; %advance is short, so it is duplicated into the arm of the loop that would have to jump to it.
; That arm is then no longer one of the unscheduled predecessors of its chain.
target triple = "aarch64-unknown-linux-gnu"

define void @sum_marked(ptr %node, ptr %even, ptr %odd) {
entry:
  br label %loop

loop:
  %at = phi ptr [ %node, %entry ], [ %next, %advance ]
  %field = getelementptr inbounds i8, ptr %at, i64 8
  %mark = load i32, ptr %field, align 8
  %low = icmp ult i32 %mark, 100
  br i1 %low, label %small, label %large

small:
  store volatile i32 %mark, ptr %even, align 4
  br label %advance

large:
  %byte = trunc i32 %mark to i8
  store volatile i8 %byte, ptr %odd, align 1
  br label %advance

advance:
  %next = load ptr, ptr %at, align 8
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done, !prof !0

done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1}
