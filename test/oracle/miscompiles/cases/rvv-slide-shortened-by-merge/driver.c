#include <stdint.h>
#include <stdio.h>

void advance(int *, int);
int main(void) { int queue[] = {1, 2, 3, 4}; advance(queue, 9); printf("%d %d\n", queue[0], queue[1]); }
