#include <stdint.h>
#include <stdio.h>

void put_length(unsigned short, uint16_t *);
int main(void) { uint16_t header; put_length(0xabcd, &header); printf("%x\n", header); }
