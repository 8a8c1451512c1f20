#include <stdint.h>
#include <stdio.h>

void relay(void);
float source(void) { return ((union { uint32_t bits; float real; }){0x4040}).real; }
void sink(float value, float other) { printf("%x\n", ((union { float real; uint16_t bits; }){value}).bits); }
float __truncsfbf2(float x) { union { float real; uint32_t bits; } u = {x}; u.bits >>= 16; return u.real; }
int main(void) { relay(); }
