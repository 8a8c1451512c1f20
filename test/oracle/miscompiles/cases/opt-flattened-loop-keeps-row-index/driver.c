#include <stdint.h>
#include <stdio.h>

void repeat_heads(int *, int *);
int main(void) { int to[12], from[64]; for (int i = 0; i < 64; i++) from[i] = i; repeat_heads(to, from); printf("%d %d %d\n", to[1], to[5], to[11]); }
