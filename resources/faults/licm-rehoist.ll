; %stride is a phi of invariants, so it is hoisted into a clone of its branch. %step is hoisted
; under a clone of the test of %scaled, and must then move up again, since the loop still uses it.
; It has to stay below %stride.
target triple = "thumbv7m-none-eabi"

define void @fill_lanes(ptr %out, i32 %count, i1 %stereo, i1 %scaled) {
entry:
  br label %loop

loop:
  %at = phi i32 [ 0, %entry ], [ %next, %advance ]
  br i1 %stereo, label %wide, label %chosen

wide:
  br label %chosen

chosen:
  %stride = phi i32 [ 4, %wide ], [ 2, %loop ]
  br i1 %scaled, label %scale, label %advance

scale:
  %step = mul i32 %stride, 100
  %sample = mul i32 %step, %at
  %lane = getelementptr inbounds i32, ptr %out, i32 %at
  store i32 %sample, ptr %lane, align 4
  br label %advance

advance:
  %next = add nuw i32 %at, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret void
}
