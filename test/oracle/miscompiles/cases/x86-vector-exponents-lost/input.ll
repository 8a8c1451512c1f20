target triple = "x86_64-unknown-linux-gnu"

declare { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double>)
define <2 x double> @split(<2 x double> %x, ptr %exponents) {
  %both = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %x)
  %e = extractvalue { <2 x double>, <2 x i32> } %both, 1
  store <2 x i32> %e, ptr %exponents
  %m = extractvalue { <2 x double>, <2 x i32> } %both, 0
  ret <2 x double> %m
}
