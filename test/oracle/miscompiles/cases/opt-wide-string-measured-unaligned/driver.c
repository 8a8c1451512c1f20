#include <stdio.h>
#include <string.h>
unsigned long units(const char *);
_Alignas(64) char text[1024];
int main(void) {
  memset(text, 1, 900);
  memset(text + 401, 0, 4);
  printf("%d\n", units(text + 1) == 100);
}
