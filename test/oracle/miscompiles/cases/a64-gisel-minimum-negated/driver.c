#include <stdint.h>
#include <stdio.h>

long above(long, long, long);
int main(void) { printf("%ld\n", above(-5, 1, 2)); }
