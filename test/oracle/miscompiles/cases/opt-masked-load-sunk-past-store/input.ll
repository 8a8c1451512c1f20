target triple = "x86_64-unknown-linux-gnu"

define void @exchange(ptr %cells, ptr %held, i8 %lanes) {
  %bits = trunc i8 %lanes to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %mine = load <4 x i32>, ptr %held, align 4
  %theirs = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %cells, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  store <4 x i32> %mine, ptr %cells, align 4
  %r = select <4 x i1> %mask, <4 x i32> %theirs, <4 x i32> %mine
  store <4 x i32> %r, ptr %held, align 4
  ret void
}
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, i32, <4 x i1>, <4 x i32>)
