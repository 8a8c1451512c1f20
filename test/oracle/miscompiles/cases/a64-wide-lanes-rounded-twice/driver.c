#include <stdint.h>
#include <stdio.h>

void weigh(int64_t *, float *);
int main(void) { _Alignas(16) int64_t counts[] = {0x4000004000000001, 3}; _Alignas(8) float weights[2]; weigh(counts, weights); printf("%a\n", weights[0]); }
