target triple = "powerpc64le-unknown-linux-gnu"

define void @spread_tail(ptr %in, ptr %out, i8 %first) {
  %v = load <16 x i8>, ptr %in
  %one = insertelement <16 x i8> zeroinitializer, i8 %first, i64 0
  %r = shufflevector <16 x i8> %v, <16 x i8> zeroinitializer, <16 x i32> <i32 11, i32 17, i32 12, i32 19, i32 13, i32 21, i32 14, i32 23, i32 15, i32 25, i32 undef, i32 27, i32 undef, i32 29, i32 undef, i32 31>
  store <16 x i8> %r, ptr %out
  ret void
}
