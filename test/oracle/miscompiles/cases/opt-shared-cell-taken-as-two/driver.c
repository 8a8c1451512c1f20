#include <stdio.h>
#include <stdlib.h>
void run(void);
void show(long value) {
  static int calls;
  printf("%ld", value);
  if (++calls == 5) exit(0);
}
int main(void) { run(); }
