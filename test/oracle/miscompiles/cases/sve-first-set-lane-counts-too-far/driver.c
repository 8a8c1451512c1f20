#include <stdint.h>
#include <stdio.h>

long first_negative(int *);
int main(void) { printf("%ld\n", first_negative((int[]){1, 2, 3, 4})); }
