#include <stdint.h>
#include <stdio.h>

int fits(uint16_t, uint16_t);
int main(void) { printf("%d\n", fits(1024, 1024)); }
