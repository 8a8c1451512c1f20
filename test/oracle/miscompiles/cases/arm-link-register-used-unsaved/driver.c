#include <stdint.h>
#include <stdio.h>

void complain(void) {}
int *install(int *, int, int, int);
int main(void) {
  int table[6];
  printf("%d\n", install(table, 1, 2, 3) == table);
}
