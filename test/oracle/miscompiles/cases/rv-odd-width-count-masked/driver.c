#include <stdint.h>
#include <stdio.h>

int lowest(int);
int main(void) { printf("%d\n", lowest(0x20)); }
