#include <stdint.h>
#include <stdio.h>

int checked(float, float, _Bool);
void warn(void) {}
int main(void) { printf("%d\n", checked(1, 2, 0)); }
