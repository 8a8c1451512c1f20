target triple = "x86_64-unknown-linux-gnu"

define i32 @cancel(i1 %bit) {
  %off = xor i1 %bit, true
  %on = xor i1 %off, true
  %same = mul i1 %bit, true
  %difference = sub i1 %on, %same
  %r = zext i1 %difference to i32
  ret i32 %r
}
