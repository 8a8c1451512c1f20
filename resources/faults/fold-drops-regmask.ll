; The address of @pour finds no register and is folded into the calls. Without its mask, a call seems
; to leave r0 to r3 as they were.
target triple = "thumbv6m-unknown-none-eabi"

declare dso_local void @pour(i32, i32, i32)

define dso_local void @mix(i32 %red, i32 %green, i32 %blue) minsize nounwind optsize "frame-pointer"="all" {
  call void @pour(i32 %red, i32 %green, i32 %blue)
  call void @pour(i32 %red, i32 %blue, i32 %green)
  call void @pour(i32 %blue, i32 %red, i32 %green)
  call void @pour(i32 %green, i32 %blue, i32 %red)
  ret void
}
