#include <stdint.h>
#include <stdio.h>

char buffer[16];
char *through_asm(void);
int main(void) { printf("%d\n", through_asm() == buffer + 1); }
