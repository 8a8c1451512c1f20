target triple = "i686-unknown-linux-gnu"

define i32 @through_float(i32 %n) {
  %real = sitofp i32 %n to float
  %back = fptosi float %real to i32
  ret i32 %back
}
