#include <stdint.h>
#include <stdio.h>

int always(_Bool);
int main(void) {
  printf("%d\n", always(1));
}
