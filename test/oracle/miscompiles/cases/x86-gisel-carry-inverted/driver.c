#include <stdint.h>
#include <stdio.h>

void accumulate(long *, long *, long, long);
int main(void) {
  long low, high;
  accumulate(&low, &high, 1, 2);
  printf("%ld %ld\n", low, high);
}
