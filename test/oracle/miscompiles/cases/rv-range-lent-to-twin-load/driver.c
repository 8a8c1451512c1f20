#include <stdint.h>
#include <stdio.h>

long next(long *);
int main(void) { long state = 70; printf("%ld\n", next(&state)); }
