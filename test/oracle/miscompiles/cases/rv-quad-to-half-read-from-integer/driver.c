#include <stdint.h>
#include <stdio.h>

void shorten(long double *, uint16_t *);
/* The half comes back in a floating-point register. */
float __trunctfhf2(long double x) { return ((union { uint32_t bits; float real; }){0xffff3e00}).real; }
int main(void) { long double from = 1.5; uint16_t to; shorten(&from, &to); printf("%x\n", to); }
