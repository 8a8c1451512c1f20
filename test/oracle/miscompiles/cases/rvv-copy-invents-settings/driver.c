#include <stdint.h>
#include <stdio.h>

void square(char *, char *);
/* The word is `vsetivli zero, 0, e8, m1, ta, ma`: a length that the caller happens to leave. */
int main(void) { char bytes[16] = {5}, copy[16]; __asm__ volatile(".word 0xcc007057"); square(bytes, copy); printf("%d\n", bytes[0]); }
