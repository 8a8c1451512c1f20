#include <stdint.h>
#include <stdio.h>

extern int mark;
int scan(int, int);
int main(void) {
  scan(4, 100);
  printf("%d\n", mark);
}
