#include <stdint.h>
#include <stdio.h>

long gather(long *, long, long, long, long, long, long, long);
long consume(long *buffer, long sum) { return sum; }
int main(void) { puts(gather((long[]){20, 22}, 1, 2, 3, 4, 5, 6, 7) == 42 ? "42" : "garbage"); }
