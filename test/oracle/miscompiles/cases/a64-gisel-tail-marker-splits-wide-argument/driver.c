#include <stdint.h>
#include <stdio.h>

void forward(__int128, __int128);
void record(long a, long b, long c, long d, long e, __int128 low, __int128 high) { printf("%d\n", (int)high); }
int main(void) {
  forward(11, 22);
}
