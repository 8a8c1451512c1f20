#include <stdint.h>
#include <stdio.h>

void touch(void *pair, void *extra) {}
long swap_pair(long, __int128);
int main(void) { printf("%ld\n", swap_pair(16, 42)); }
