target triple = "riscv64-unknown-linux-gnu"

define i32 @clear(i32* %p) {
  %slot = alloca i32
  store volatile i32 7, i32* %slot
  %a = load volatile i32, i32* %p
  call void asm sideeffect "", "~{x1},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x29},~{x30},~{x31}"()
  store volatile i32 %a, i32* %p
  %unused = load volatile i32, i32* %slot
  store volatile i32 0, i32* %slot
  %b = load volatile i32, i32* %p
  call void asm sideeffect "", "~{x1},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x29},~{x30},~{x31}"()
  store volatile i32 %b, i32* %p
  %r = load volatile i32, i32* %slot
  ret i32 %r
}
