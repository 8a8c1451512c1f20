#include <stdint.h>
#include <stdio.h>

int tripled(int);
int main(void) { printf("%d\n", tripled(14) == 42); }
