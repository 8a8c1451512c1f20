target triple = "riscv64-unknown-linux-gnu"

declare i64 @llvm.riscv.brev8.i64(i64)

define i64 @mirror(i64 %seed, i64 %step, i64 %count) {
entry:
  br label %loop
loop:
  %x = phi i64 [ %seed, %entry ], [ %wide, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = add i64 %x, %step
  %word = trunc i64 %sum to i32
  %wide = sext i32 %word to i64
  %next = add i64 %i, 1
  %end = icmp eq i64 %next, %count
  br i1 %end, label %done, label %loop
done:
  %up = shl i64 %wide, 0
  %down = lshr i64 %up, 4
  %turned = call i64 @llvm.riscv.brev8.i64(i64 %down)
  %r = shl i64 %turned, 36
  ret i64 %r
}
