#include <stdint.h>
#include <stdio.h>

long scaled(int, long);
int main(void) { printf("%ld\n", scaled(-3, 0)); }
