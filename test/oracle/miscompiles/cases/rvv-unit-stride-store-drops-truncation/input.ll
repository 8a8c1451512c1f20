target triple = "riscv64-unknown-linux-gnu"

declare void @llvm.riscv.masked.strided.store.nxv4i8.p0.i64(<vscale x 4 x i8>, ptr, i64, <vscale x 4 x i1>)

define void @narrow(ptr %out, ptr %in, i16 %least) {
  %v = load <vscale x 4 x i16>, ptr %in, align 2
  %one = insertelement <vscale x 4 x i16> poison, i16 %least, i64 0
  %all = shufflevector <vscale x 4 x i16> %one, <vscale x 4 x i16> poison, <vscale x 4 x i32> zeroinitializer
  %mask = icmp sge <vscale x 4 x i16> %v, %all
  %bytes = trunc <vscale x 4 x i16> %v to <vscale x 4 x i8>
  call void @llvm.riscv.masked.strided.store.nxv4i8.p0.i64(<vscale x 4 x i8> %bytes, ptr %out, i64 1, <vscale x 4 x i1> %mask)
  ret void
}
