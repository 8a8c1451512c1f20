#include <stdint.h>
#include <stdio.h>

int price(int);
int main(void) { printf("%d\n", price(0)); }
