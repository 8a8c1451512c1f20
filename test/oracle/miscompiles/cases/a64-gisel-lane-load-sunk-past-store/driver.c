#include <stdint.h>
#include <stdio.h>

long take(long *, long);
int main(void) { _Alignas(16) long pair[] = {1, 2}; printf("%ld\n", take(pair, 9)); }
