target triple = "riscv64-unknown-linux-gnu"

declare <vscale x 2 x i32> @llvm.riscv.vle.mask.nxv2i32.i64(<vscale x 2 x i32>, ptr, <vscale x 2 x i1>, i64, i64)
declare <vscale x 2 x i32> @llvm.riscv.vle.nxv2i32.i64(<vscale x 2 x i32>, ptr, i64)
declare void @llvm.riscv.vse.nxv2i32.i64(<vscale x 2 x i32>, ptr, i64)
declare <vscale x 2 x i1> @llvm.riscv.vmsne.nxv2i32.i32.i64(<vscale x 2 x i32>, i32, i64)
declare <vscale x 2 x i32> @llvm.riscv.vmerge.nxv2i32.nxv2i32.i64(<vscale x 2 x i32>, <vscale x 2 x i32>, <vscale x 2 x i32>, <vscale x 2 x i1>, i64)
define void @refill(ptr %slots, ptr %fresh) {
  %old = call <vscale x 2 x i32> @llvm.riscv.vle.nxv2i32.i64(<vscale x 2 x i32> poison, ptr %slots, i64 4)
  %used = call <vscale x 2 x i1> @llvm.riscv.vmsne.nxv2i32.i32.i64(<vscale x 2 x i32> %old, i32 7, i64 4)
  %two = call <vscale x 2 x i32> @llvm.riscv.vle.mask.nxv2i32.i64(<vscale x 2 x i32> poison, ptr %fresh, <vscale x 2 x i1> %used, i64 2, i64 3)
  %new = call <vscale x 2 x i32> @llvm.riscv.vmerge.nxv2i32.nxv2i32.i64(<vscale x 2 x i32> poison, <vscale x 2 x i32> %old, <vscale x 2 x i32> %two, <vscale x 2 x i1> %used, i64 4)
  call void @llvm.riscv.vse.nxv2i32.i64(<vscale x 2 x i32> %new, ptr %slots, i64 4)
  ret void
}
