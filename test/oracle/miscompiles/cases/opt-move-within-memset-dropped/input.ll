target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @slide(ptr %row) {
  call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 24, i1 false)
  %rest = getelementptr inbounds i8, ptr %row, i64 8
  call void @llvm.memmove.p0.p0.i64(ptr %row, ptr %rest, i64 24, i1 false)
  ret void
}
