#include <stdint.h>
#include <stdio.h>

long mirror(long, long, long);
int main(void) { printf("%lx\n", mirror(0x7fffffff, 1, 1)); }
