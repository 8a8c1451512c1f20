target triple = "x86_64-unknown-linux-gnu"

define i64 @pack(i64 %x, i1 %use) {
  %t = trunc nuw i64 %x to i48
  %s = select i1 %use, i48 %t, i48 undef
  %w = zext i48 %s to i64
  ret i64 %w
}
