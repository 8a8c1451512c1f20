#include <stdint.h>
#include <stdio.h>

void middle(int *, int *);
int main(void) { _Alignas(16) int from[64], to[2]; for (int i = 0; i < 64; i++) from[i] = i; middle(from, to); printf("%d %d\n", to[0], to[1]); }
