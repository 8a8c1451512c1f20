#include <stdint.h>
#include <stdio.h>

void accumulate(uint16_t *);
int main(void) { uint16_t terms[] = {0x4200, 0x6156, 0x0001}; accumulate(terms); printf("%x\n", terms[0]); }
