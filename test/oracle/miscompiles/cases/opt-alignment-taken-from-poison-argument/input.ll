target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @note(ptr) nounwind willreturn

define void @clear(ptr %lanes) {
  call void @note(ptr align 16 %lanes)
  store <4 x i32> zeroinitializer, ptr %lanes, align 4
  ret void
}
