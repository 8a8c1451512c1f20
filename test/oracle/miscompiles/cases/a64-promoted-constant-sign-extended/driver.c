#include <stdint.h>
#include <stdio.h>

int below(char);
int main(void) {
  printf("%d\n", below(1));
}
