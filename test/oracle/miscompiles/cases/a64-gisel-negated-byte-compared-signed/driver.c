#include <stdint.h>
#include <stdio.h>

int first_is_natural(unsigned char);
int main(void) { printf("%d\n", first_is_natural(2)); }
