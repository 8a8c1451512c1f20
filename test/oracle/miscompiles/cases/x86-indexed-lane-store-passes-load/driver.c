#include <stdint.h>
#include <stdio.h>

int replace(int, int, int);
int main(void) { printf("%d\n", replace(1, 2, 154)); }
