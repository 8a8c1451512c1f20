target triple = "x86_64-unknown-linux-gnu"

define i32 @tripled(i32 %n) nounwind "no_caller_saved_registers" "target-features"="-sse,-mmx,-x87" {
  %r = mul i32 %n, 3
  ret i32 %r
}
