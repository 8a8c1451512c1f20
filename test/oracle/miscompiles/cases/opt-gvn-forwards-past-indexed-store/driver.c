#include <stdint.h>
#include <stdio.h>

short latest(_Bool, long, short);
int main(void) { printf("%d\n", latest(0, 0, 42)); }
