#include <stdint.h>
#include <stdio.h>

void permute(int *, int *);
int main(void) {
  int in[64], out[16];
  for (int i = 0; i < 64; i++)
    in[i] = i;
  permute(in, out);
  printf("%d\n", out[6]);
}
