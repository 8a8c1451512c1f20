target triple = "armv7-unknown-linux-gnueabi"

declare void @complain()

define i32 @install(ptr %table, i32 %a, i32 %b, i32 %c) {
entry:
  %missing = icmp eq ptr %table, null
  br i1 %missing, label %fail, label %fill
fail:
  call void @complain()
  ret i32 -1
fill:
  %x = mul i32 %a, %b
  %p = getelementptr i32, ptr %table, i32 2
  %q = getelementptr i32, ptr %table, i32 3
  %s = getelementptr i32, ptr %table, i32 4
  %t = getelementptr i32, ptr %table, i32 5
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  store i32 %c, ptr %s
  store i32 %x, ptr %t
  %r = ptrtoint ptr %table to i32
  ret i32 %r
}
