target triple = "aarch64-unknown-linux-gnu"

declare void @warn()
define i32 @checked(float %x, float %y, i1 %forced) {
  %never = fcmp false float %x, %y
  %either = select i1 %never, i1 true, i1 %forced
  br i1 %either, label %bad, label %good
bad:
  call void @warn()
  ret i32 -1
good:
  ret i32 6
}
