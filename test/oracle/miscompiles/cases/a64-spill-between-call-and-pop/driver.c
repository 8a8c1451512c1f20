#include <stdint.h>
#include <stdio.h>

long relay(long);
void pause_briefly(void) {}
int main(void) {
  printf("%d\n", relay(77) == 77);
}
