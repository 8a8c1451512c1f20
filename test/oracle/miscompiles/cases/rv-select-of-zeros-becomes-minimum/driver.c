#include <stdint.h>
#include <stdio.h>

double at_most_zero(double);
int main(void) { printf("%g\n", at_most_zero(-0.0)); }
