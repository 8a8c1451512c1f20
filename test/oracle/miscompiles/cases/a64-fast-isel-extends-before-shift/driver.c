#include <stdint.h>
#include <stdio.h>

int is_quadruple(short, short);
int main(void) { printf("%d\n", is_quadruple(4, 0x4001)); }
