target triple = "aarch64-unknown-linux-gnu"

define void @weigh(ptr %counts, ptr %weights) {
  %count = load <2 x i64>, ptr %counts
  %weight = sitofp <2 x i64> %count to <2 x float>
  store <2 x float> %weight, ptr %weights
  ret void
}
