target triple = "x86_64-unknown-linux-gnu"

define i32 @price(i32 %kind) {
  %plain = icmp eq i32 %kind, 0
  %count = select i1 %plain, i32 8, i32 1
  %real = uitofp i32 %count to x86_fp80
  %total = fmul x86_fp80 %real, 0xK4005C900000000000000
  %r = fptosi x86_fp80 %total to i32
  ret i32 %r
}
