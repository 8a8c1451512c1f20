#include <stdint.h>
#include <stdio.h>

/* A variadic call clears rax, which the wrong code returns. */
long retry(long, int *, ...);
int main(void) { int flag = 0; printf("%ld\n", retry(41, &flag)); }
