; Reads both ends of a span, and between the two reads writes through a pointer that may point at
; the second. Pairing the loads moves the second one above that store.
target triple = "aarch64-linux-gnu"

define i64 @span_after_reset(ptr %span, ptr %cursor) nounwind {
entry:
  %start = load i64, ptr %span, align 8
  store i64 %start, ptr %cursor, align 8
  %end.address = getelementptr inbounds i8, ptr %span, i64 8
  %end = load i64, ptr %end.address, align 8
  %length = sub i64 %end, %start
  ret i64 %length
}
