#include <stdint.h>
#include <stdio.h>

void mark_below(int *);
int main(void) { int grid[512] = {0}, n = 0; mark_below(grid); for (int i = 0; i < 512; i++) n += grid[i]; printf("%d\n", n); }
