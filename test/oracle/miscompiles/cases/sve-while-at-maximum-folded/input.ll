target triple = "aarch64-unknown-linux-gnu"

declare <vscale x 4 x i1> @llvm.aarch64.sve.whilele.nxv4i1.i32(i32, i32)
declare void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32>, ptr, i32, <vscale x 4 x i1>)
define void @fill_last(ptr %out, i32 %value) {
  %active = call <vscale x 4 x i1> @llvm.aarch64.sve.whilele.nxv4i1.i32(i32 2147483646, i32 2147483647)
  %one = insertelement <vscale x 4 x i32> poison, i32 %value, i64 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> %all, ptr %out, i32 4, <vscale x 4 x i1> %active)
  ret void
}
