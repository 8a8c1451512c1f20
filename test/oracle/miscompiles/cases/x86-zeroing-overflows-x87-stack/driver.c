#include <stdint.h>
#include <stdio.h>

long double halved(long double);
int main(void) { printf("%Lg\n", halved(9)); }
