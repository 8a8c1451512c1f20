#include <stdint.h>
#include <stdio.h>

long successor(long);
int main(void) { printf("%d\n", successor(41) == 42); }
