#include <stdint.h>
#include <stdio.h>

long by_size(long);
void fill(long *buffer, long value) { *buffer = value; }
int main(void) { printf("%ld\n", by_size(9)); }
