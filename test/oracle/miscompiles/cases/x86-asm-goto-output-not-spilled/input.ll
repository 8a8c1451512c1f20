target triple = "x86_64-unknown-linux-gnu"

define i64 @doubled(i64 %n) {
entry:
  %twice = callbr i64 asm "leaq ($1,$1), $0; testq $1, $1; js ${2:l}", "=&r,r,!i,~{flags}"(i64 %n) to label %plain [label %negative]
plain:
  ret i64 %twice
negative:
  %size = sub i64 0, %twice
  ret i64 %size
}
