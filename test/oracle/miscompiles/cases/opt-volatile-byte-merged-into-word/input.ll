target triple = "x86_64-unknown-linux-gnu"

define void @prepare(i32* %p) {
  store i32 0, i32* %p
  %b = bitcast i32* %p to i8*
  store volatile i8 7, i8* %b
  ret void
}
