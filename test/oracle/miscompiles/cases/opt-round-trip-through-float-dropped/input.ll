target triple = "x86_64-unknown-linux-gnu"

define i32 @through_float(i32 %n) {
  %real = sitofp i32 %n to float
  %back = fptosi float %real to i25
  %r = sext i25 %back to i32
  ret i32 %r
}
