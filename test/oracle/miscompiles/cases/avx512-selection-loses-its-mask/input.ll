target triple = "x86_64-unknown-linux-gnu"

define void @keep(ptr %out, <4 x i1> %wanted, ptr %in) {
entry:
  %a = load <4 x i128>, ptr %in, align 8
  %v = trunc <4 x i128> %a to <4 x i65>
  br label %choose
choose:
  %r = select <4 x i1> %wanted, <4 x i65> %v, <4 x i65> zeroinitializer
  %w = zext <4 x i65> %r to <4 x i128>
  store <4 x i128> %w, ptr %out, align 8
  ret void
}
