target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
define i32 @rounds(i32 %mark) {
entry:
  %kept = alloca i32
  %scratch = alloca i32
  %handle = alloca ptr
  store volatile ptr null, ptr %handle
  br label %round
round:
  %is.first = phi i1 [ true, %entry ], [ false, %use ]
  call void @llvm.lifetime.start.p0(i64 4, ptr %kept)
  %known = load volatile ptr, ptr %handle
  br i1 %is.first, label %use, label %set
set:
  store volatile i32 %mark, ptr %known
  br label %use
use:
  call void @llvm.lifetime.start.p0(i64 4, ptr %scratch)
  store volatile i32 -1, ptr %scratch
  call void @llvm.lifetime.end.p0(i64 4, ptr %scratch)
  store volatile ptr %kept, ptr %handle
  %value = load volatile i32, ptr %kept
  call void @llvm.lifetime.end.p0(i64 4, ptr %kept)
  br i1 %is.first, label %round, label %done
done:
  ret i32 %value
}
