#include <stdint.h>
#include <stdio.h>

int value_or_default(int);
int *find(int key) { return 0; }
int main(void) { printf("%d\n", value_or_default(3)); }
