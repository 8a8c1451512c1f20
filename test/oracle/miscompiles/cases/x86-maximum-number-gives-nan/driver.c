#include <stdint.h>
#include <stdio.h>

double at_least(double);
int main(void) { printf("%g\n", at_least(__builtin_nan(""))); }
