target triple = "riscv64-unknown-linux-gnu"

define { i64, i64 } @lookup(i64 %tag, ptr %pair) {
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  %a = load i64, ptr %pair
  %b = load i64, ptr %second
  %which = trunc nuw i64 %tag to i1
  %v = select i1 %which, i64 %b, i64 %a
  %some = icmp ult i64 %tag, 2
  %z = zext i1 %some to i64
  %r0 = insertvalue { i64, i64 } poison, i64 %z, 0
  %r1 = insertvalue { i64, i64 } %r0, i64 %v, 1
  ret { i64, i64 } %r1
}
