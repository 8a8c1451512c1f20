#include <stdint.h>
#include <stdio.h>

void fill_last(int *, int);
int main(void) { int out[64] = {0}; fill_last(out, 7); printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]); }
