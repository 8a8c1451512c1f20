#include <stdint.h>
#include <stdio.h>

int twice_the_sum(const char *, int);
int main(void) { printf("%d\n", twice_the_sum("\1\2\3\4", 0)); }
