#include <stdint.h>
#include <stdio.h>

int start(void);
int main(void) {
  printf("%d\n", start());
}
