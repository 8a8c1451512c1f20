#include <stdint.h>
#include <stdio.h>

int either_reaches(double, double, double);
int main(void) { printf("%d\n", either_reaches(2, __builtin_nans(""), 1) & 1); }
