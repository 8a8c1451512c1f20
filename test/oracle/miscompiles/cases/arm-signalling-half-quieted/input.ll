target triple = "armv7-unknown-linux-gnueabihf"

define void @pick_sample(ptr %a, ptr %b, ptr %out, i1 %first) {
entry:
  br i1 %first, label %one, label %other
one:
  %x = load half, ptr %a
  store i16 0, ptr %a
  br label %join
other:
  %y = load half, ptr %b
  br label %join
join:
  %v = phi half [ %x, %one ], [ %y, %other ]
  store half %v, ptr %out
  ret void
}
