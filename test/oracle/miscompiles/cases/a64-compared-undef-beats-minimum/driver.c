#include <stdint.h>
#include <stdio.h>

int above_anything(char);
int main(void) {
  printf("%d\n", above_anything(7));
}
