#include <stdint.h>
#include <stdio.h>

double kept(double);
void tick(void) {}
int main(void) { printf("%g\n", kept(2.5)); }
