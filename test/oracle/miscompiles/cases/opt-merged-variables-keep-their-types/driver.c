#include <stdio.h>

int field(long, long, int);
int main(void) { printf("%d\n", field(2, 2, 4711) == 4711); }
