#include <stdint.h>
#include <stdio.h>

void clear(int *);
void note(int *unused) {}
_Alignas(16) int lanes[5] = {1, 2, 3, 4, 5};
int main(void) {
  clear(lanes + 1);
  printf("%d\n", lanes[1]);
}
