#include <stdint.h>
#include <stdio.h>

double as_real(long *);
int main(void) {
  long in[4] = {18014398509481982};
  printf("%.0f\n", as_real(in));
}
