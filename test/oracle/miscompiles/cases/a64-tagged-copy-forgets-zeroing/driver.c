#include <stdint.h>
#include <stdio.h>

long low_word(long);
int main(void) { printf("%lx\n", low_word(0x500000007)); }
