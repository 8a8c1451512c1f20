#include <stdint.h>
#include <stdio.h>

void square(uint16_t *);
int main(void) {
  uint16_t out[2] = {0};
  square(out);
  printf("%x\n", out[0]);
}
