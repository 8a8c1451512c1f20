#include <stdint.h>
#include <stdio.h>

long split(long, long *);
int main(void) { long left; split(4100, &left); printf("%ld\n", left); }
