target triple = "riscv64-unknown-linux-gnu"

declare <vscale x 8 x i8> @llvm.riscv.vmacc.nxv8i8.nxv8i8.i64(<vscale x 8 x i8>, <vscale x 8 x i8>, <vscale x 8 x i8>, i64, i64)
define void @square(ptr %bytes, ptr %copy) {
  %old = load <vscale x 8 x i8>, ptr %bytes
  %new = call <vscale x 8 x i8> @llvm.riscv.vmacc.nxv8i8.nxv8i8.i64(<vscale x 8 x i8> %old, <vscale x 8 x i8> %old, <vscale x 8 x i8> %old, i64 1, i64 1)
  store <vscale x 8 x i8> %new, ptr %bytes
  store <vscale x 8 x i8> %old, ptr %copy
  ret void
}
