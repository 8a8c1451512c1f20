#include <stdint.h>
#include <stdio.h>

long flags(long);
int main(void) { printf("%ld\n", flags(0xf7)); }
