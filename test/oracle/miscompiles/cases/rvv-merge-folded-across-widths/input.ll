target triple = "riscv64-unknown-linux-gnu"

declare <vscale x 1 x i64> @llvm.riscv.vle.nxv1i64.i64(<vscale x 1 x i64>, ptr, i64)
declare <vscale x 2 x i32> @llvm.riscv.vle.nxv2i32.i64(<vscale x 2 x i32>, ptr, i64)
declare <vscale x 2 x i32> @llvm.riscv.vmv.v.v.nxv2i32.i64(<vscale x 2 x i32>, <vscale x 2 x i32>, i64)
declare <vscale x 1 x i64> @llvm.riscv.vadd.nxv1i64.nxv1i64.i64(<vscale x 1 x i64>, <vscale x 1 x i64>, <vscale x 1 x i64>, i64)
declare void @llvm.riscv.vse.nxv2i32.i64(<vscale x 2 x i32>, ptr, i64)
define void @overlay(ptr %words, ptr %pairs) {
  %old = call <vscale x 2 x i32> @llvm.riscv.vle.nxv2i32.i64(<vscale x 2 x i32> poison, ptr %words, i64 4)
  %pair = call <vscale x 1 x i64> @llvm.riscv.vle.nxv1i64.i64(<vscale x 1 x i64> poison, ptr %pairs, i64 2)
  %twice = call <vscale x 1 x i64> @llvm.riscv.vadd.nxv1i64.nxv1i64.i64(<vscale x 1 x i64> poison, <vscale x 1 x i64> %pair, <vscale x 1 x i64> %pair, i64 2)
  %halves = bitcast <vscale x 1 x i64> %twice to <vscale x 2 x i32>
  %new = call <vscale x 2 x i32> @llvm.riscv.vmv.v.v.nxv2i32.i64(<vscale x 2 x i32> %old, <vscale x 2 x i32> %halves, i64 2)
  call void @llvm.riscv.vse.nxv2i32.i64(<vscale x 2 x i32> %new, ptr %words, i64 4)
  ret void
}
