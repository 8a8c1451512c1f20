target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.fshl.i32(i32, i32, i32)
define i32 @uniform(i32 %word) {
  %turned = call i32 @llvm.fshl.i32(i32 %word, i32 %word, i32 24)
  %same = icmp eq i32 %turned, %word
  %r = zext i1 %same to i32
  ret i32 %r
}
