#include <stdint.h>
#include <stdio.h>

double lower(double, double);
int main(void) { printf("%g\n", lower(0.0, -0.0)); }
