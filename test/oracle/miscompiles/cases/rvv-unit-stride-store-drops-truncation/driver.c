#include <stdint.h>
#include <stdio.h>

void narrow(char *, short *, short);
int main(void) {
  short in[8] = {0x101, 0x102, 3, 4, 5, 6, 7, 8};
  char out[32] = {0};
  narrow(out, in, 0);
  printf("%d %d\n", out[0], out[1]);
}
