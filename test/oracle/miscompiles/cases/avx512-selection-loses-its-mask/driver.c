#include <stdint.h>
#include <stdio.h>

typedef int words __attribute__((vector_size(16)));
void keep(long *, words, long *);
int main(void) {
  long in[8] = {1, 0, 2, 0, 3, 0, 4, 0}, out[8];
  __asm__ volatile("kxorw %k0, %k0, %k0");
  keep(out, (words){1, 1, 1, 1}, in);
  printf("%ld %ld %ld %ld\n", out[0], out[2], out[4], out[6]);
}
