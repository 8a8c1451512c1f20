target triple = "x86_64-unknown-linux-gnu"

define i64 @retry(i64 %start, ptr %flag) {
entry:
  br label %again
again:
  %sum = phi i64 [ %start, %entry ], [ undef, %jump ], [ undef, %again ]
  %seen = load volatile i32, ptr %flag
  %stop = icmp eq i32 %seen, 0
  br i1 %stop, label %jump, label %again
jump:
  callbr void asm sideeffect "", "!i"() to label %done [label %again]
done:
  ret i64 %sum
}
