#include <stdint.h>
#include <stdio.h>

void publish(uint16_t *, _Float16);
int main(void) { uint16_t slot; publish(&slot, 1.5); printf("%x\n", slot); }
