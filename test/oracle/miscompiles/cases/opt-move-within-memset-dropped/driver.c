#include <stdint.h>
#include <stdio.h>

void slide(long *);
int main(void) {
  long row[] = {1, 2, 3, 4};
  slide(row);
  printf("%ld\n", row[2]);
}
