#include <stdint.h>
#include <stdio.h>

long doubled(long);
int main(void) { doubled(4); printf("%ld\n", doubled(-21)); }
