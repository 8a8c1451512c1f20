target triple = "x86_64-unknown-linux-gnu"

declare ptr @find(i32)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
define internal ptr @untagged(ptr %p, i64 %mask) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %mask)
  ret ptr %r
}
define i32 @value_or_default(i32 %key) {
entry:
  %found = call ptr @find(i32 %key)
  %absent = icmp eq ptr %found, null
  br i1 %absent, label %default, label %present
present:
  %cell = call nonnull dereferenceable(4) ptr @untagged(ptr %found, i64 -1)
  %v = load i32, ptr %cell
  ret i32 %v
default:
  ret i32 -1
}
