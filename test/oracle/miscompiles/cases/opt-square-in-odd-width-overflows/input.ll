target triple = "x86_64-unknown-linux-gnu"

define i32 @fits(i16 %w, i16 %h) {
  %a = zext i16 %w to i20
  %b = zext i16 %h to i20
  %area = mul i20 %a, %b
  %small = icmp ule i20 %area, 65535
  %r = zext i1 %small to i32
  ret i32 %r
}
