target triple = "aarch64-unknown-linux-gnu"

define i32 @below(i8 zeroext %taken) {
  %left = sub i8 -70, 0
  %fits = icmp ugt i8 -20, %left
  %code = select i1 %fits, i32 6, i32 2
  ret i32 %code
}
