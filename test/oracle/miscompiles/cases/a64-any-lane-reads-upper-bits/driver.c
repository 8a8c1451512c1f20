#include <stdint.h>
#include <stdio.h>

int anyodd(short *);
int main(void) { _Alignas(8) short lanes[] = {3, 8, 4, 2}; printf("%d\n", anyodd(lanes)); }
