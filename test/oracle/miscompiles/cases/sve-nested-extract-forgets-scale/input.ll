target triple = "aarch64-unknown-linux-gnu"

declare <vscale x 2 x i32> @llvm.vector.extract.nxv2i32.nxv4i32(<vscale x 4 x i32>, i64)
declare <2 x i32> @llvm.vector.extract.v2i32.nxv2i32(<vscale x 2 x i32>, i64)
define void @middle(ptr %from, ptr %to) {
  %all = load <vscale x 4 x i32>, ptr %from
  %next = add <vscale x 4 x i32> %all, %all
  %upper = call <vscale x 2 x i32> @llvm.vector.extract.nxv2i32.nxv4i32(<vscale x 4 x i32> %next, i64 2)
  %pair = call <2 x i32> @llvm.vector.extract.v2i32.nxv2i32(<vscale x 2 x i32> %upper, i64 0)
  store <2 x i32> %pair, ptr %to
  ret void
}
