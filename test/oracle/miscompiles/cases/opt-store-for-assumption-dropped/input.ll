target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.assume(i1)

define internal ptr @pick(ptr %cell) nounwind willreturn memory(none) {
  ret ptr %cell
}

define i32 @twice(i32 %n) {
  %state = alloca i8
  store i8 4, ptr %state
  %chosen = call ptr @pick(ptr %state)
  %now = load i8, ptr %chosen
  %ready = icmp eq i8 %now, 4
  call void @llvm.assume(i1 %ready)
  %r = shl i32 %n, 1
  ret i32 %r
}
