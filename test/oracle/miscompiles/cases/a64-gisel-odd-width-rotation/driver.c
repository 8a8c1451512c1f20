#include <stdint.h>
#include <stdio.h>

unsigned turn(unsigned, unsigned);
int main(void) { printf("%d\n", turn(50, 1030) & 2047); }
