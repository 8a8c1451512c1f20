#include <stdint.h>
#include <stdio.h>

int cancel(_Bool);
int main(void) { printf("%d\n", cancel(1)); }
