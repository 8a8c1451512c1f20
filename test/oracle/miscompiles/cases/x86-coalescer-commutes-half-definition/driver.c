#include <stdint.h>
#include <stdio.h>

long merge_low(long, long);
int main(void) { printf("%lx\n", merge_low(0xa0001, 0xb0002)); }
