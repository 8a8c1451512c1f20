#include <stdint.h>
#include <stdio.h>

__asm__(".globl idle\nidle: mov x16, sp\n sub x17, x16, #1024\n1: str xzr, [x17], #8\n cmp x17, "
        "x16\n b.ne 1b\n ret");
void busy(void);
int main(void) {
  busy();
  puts("back");
}
