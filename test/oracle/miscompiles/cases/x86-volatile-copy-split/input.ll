target triple = "x86_64-unknown-linux-gnu"

define void @publish(<4 x i32>* noalias %from, <4 x i32>* noalias %to, i32 %tag) {
  %second = getelementptr <4 x i32>, <4 x i32>* %from, i64 0, i64 1
  store i32 %tag, i32* %second
  %v = load volatile <4 x i32>, <4 x i32>* %from
  store volatile <4 x i32> %v, <4 x i32>* %to
  ret void
}
