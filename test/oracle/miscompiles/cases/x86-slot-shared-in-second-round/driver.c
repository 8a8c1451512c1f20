#include <stdint.h>
#include <stdio.h>

int rounds(int);
int main(void) { printf("%d\n", rounds(8)); }
