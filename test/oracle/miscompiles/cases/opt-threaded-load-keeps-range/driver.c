#include <stdint.h>
#include <stdio.h>

int poll(_Bool);
void read_state(int *state) { *state = 3; }
void closed(void) {}
int main(void) { printf("%d\n", poll(0)); }
