#include <stdint.h>
#include <stdio.h>

int through_float(int);
int main(void) { printf("%d\n", through_float(-16777217)); }
