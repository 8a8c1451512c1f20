target triple = "x86_64-unknown-linux-gnu"

define i32 @weight(i8* %p) {
  %first = load i8, i8* %p, !range !0, !noundef !{}
  %a = icmp ne i8 %first, 0
  %q = getelementptr inbounds i8, i8* %p, i64 1
  %second = load i8, i8* %q, !range !0
  %b = icmp ne i8 %second, 0
  %either = select i1 %a, i1 true, i1 %b
  %r = select i1 %either, i32 4, i32 0
  ret i32 %r
}
!0 = !{i8 0, i8 2}
