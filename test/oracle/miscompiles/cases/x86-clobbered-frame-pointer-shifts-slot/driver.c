#include <stdint.h>
#include <stdio.h>

long through_slot(long);
int main(void) { printf("%ld\n", through_slot(42)); }
