target triple = "x86_64-unknown-linux-gnu"

define x86_fp80 @halved(x86_fp80 %length) "zero-call-used-regs"="all" {
  %half = fmul x86_fp80 %length, 0xK3FFE8000000000000000
  ret x86_fp80 %half
}
