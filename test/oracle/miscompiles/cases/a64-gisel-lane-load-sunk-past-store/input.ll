target triple = "aarch64-unknown-linux-gnu"

define i64 @take(ptr %pair, i64 %fresh) {
  %both = load <2 x i64>, ptr %pair
  %second = getelementptr i64, ptr %pair, i64 1
  store i64 %fresh, ptr %second
  %old = extractelement <2 x i64> %both, i64 1
  ret i64 %old
}
