#include <stdint.h>
#include <stdio.h>

long bucket(long, long);
int main(void) { printf("%ld\n", bucket(0x100000064, 10)); }
