target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @field(i64 %at, i64 %from, i32 %value) {
  %draft = alloca [4 x i32]
  %final = alloca [4 x i32]
  %written = getelementptr i32, ptr %draft, i64 %at
  store i32 %value, ptr %written, !tbaa !0
  call void @llvm.memcpy.p0.p0.i64(ptr %final, ptr %draft, i64 16, i1 false)
  %read = getelementptr i32, ptr %final, i64 %from
  %r = load i32, ptr %read, !tbaa !3
  ret i32 %r
}

!0 = !{!1, !1, i64 0}
!1 = !{!"draft", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4, !4, i64 0}
!4 = !{!"final", !2, i64 0}
