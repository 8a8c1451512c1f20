#include <stdio.h>

void mask(unsigned char *, unsigned long);
int main(void) {
  unsigned char payload[64] = {0};
  mask(payload, 64);
  printf("%d\n", payload[7] == 0x11 && payload[13] == 0x33);
}
