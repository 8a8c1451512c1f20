#include <stdint.h>
#include <stdio.h>

void pick_sample(void *, void *, void *, _Bool);
int main(void) { uint16_t a = 0x7c01, out; pick_sample(&a, &a, &out, 1); printf("%x\n", out); }
