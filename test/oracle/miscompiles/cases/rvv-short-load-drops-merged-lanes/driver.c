#include <stdint.h>
#include <stdio.h>

void refill(int *, int *);
int main(void) { int slots[] = {1, 2, 7, 7}, fresh[] = {5, 6}; refill(slots, fresh); printf("%d %d %d\n", slots[0], slots[2], slots[3]); }
