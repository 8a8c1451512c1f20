target triple = "x86_64-unknown-linux-gnu"

define preserve_mostcc i64 @successor(i64 %n) nounwind {
  %r = add i64 %n, 1
  ret i64 %r
}
