target triple = "x86_64-unknown-linux-gnu"

@pair = global <2 x i32> <i32 3, i32 77>, align 8

define i32 @replace(i32 %index, i32 %value, i32 %total) {
  %old = load <2 x i32>, ptr @pair, align 8
  %second = extractelement <2 x i32> %old, i64 1
  %new = insertelement <2 x i32> %old, i32 %value, i32 %index
  store <2 x i32> %new, ptr @pair, align 8
  %r = udiv i32 %total, %second
  ret i32 %r
}
