#include <stdint.h>
#include <stdio.h>

double fraction(int);
int main(void) { printf("%g\n", fraction(0x102)); }
