#include <stdio.h>
#include <stdlib.h>
unsigned normalise(unsigned);
void tick(unsigned count) {
  if (count == 100) exit(puts("gave up") < 0);
}
int main(void) { printf("%u\n", normalise(0)); }
