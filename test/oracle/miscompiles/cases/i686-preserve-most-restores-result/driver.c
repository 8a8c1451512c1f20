#include <stdint.h>
#include <stdio.h>

void touch(int *cell) { ++*cell; }
int squared(int);
int main(void) { printf("%d\n", squared(6) == 49); }
