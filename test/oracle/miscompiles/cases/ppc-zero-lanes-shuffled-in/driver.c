#include <stdint.h>
#include <stdio.h>

void spread_tail(char *, char *, char);
int main(void) { _Alignas(16) char in[16], out[16]; for (int i = 0; i < 16; i++) in[i] = i + 1; spread_tail(in, out, 0); printf("%d %d %d %d\n", out[9], out[11], out[13], out[15]); }
