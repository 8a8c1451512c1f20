#include <stdint.h>
#include <stdio.h>

void exchange(int *, int *, char);
int main(void) {
  int cells[4] = {1}, held[4] = {2};
  exchange(cells, held, 1);
  printf("%d\n", held[0]);
}
