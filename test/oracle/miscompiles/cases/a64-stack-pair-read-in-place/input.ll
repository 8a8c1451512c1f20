target triple = "aarch64-unknown-linux-gnu"

declare void @show({ i16, i16 }*)
define void @keep(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, { i16, i16 } %pair) {
  %home = alloca { i16, i16 }
  store { i16, i16 } %pair, { i16, i16 }* %home
  call void @show({ i16, i16 }* %home)
  ret void
}
