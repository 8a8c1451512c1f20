#include <stdint.h>
#include <stdio.h>

int8_t sign_product(int8_t, int8_t, int8_t);
int main(void) { printf("%d\n", sign_product(1, 2, 3)); }
