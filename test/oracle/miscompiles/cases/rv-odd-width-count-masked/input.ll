target triple = "riscv64-unknown-linux-gnu"

declare i12 @llvm.cttz.i12(i12, i1)
define i32 @lowest(i32 %word) {
  %field = trunc i32 %word to i12
  %zeros = call i12 @llvm.cttz.i12(i12 %field, i1 false)
  %none = icmp eq i12 %field, 0
  %index = select i1 %none, i12 0, i12 %zeros
  %result = zext i12 %index to i32
  ret i32 %result
}
