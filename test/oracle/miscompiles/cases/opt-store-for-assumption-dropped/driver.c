#include <stdio.h>

int twice(int);
int main(void) { printf("%d\n", twice(21) == 42); }
