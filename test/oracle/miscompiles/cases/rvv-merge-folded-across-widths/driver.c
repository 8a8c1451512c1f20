#include <stdint.h>
#include <stdio.h>

void overlay(int *, int *);
int main(void) { _Alignas(8) int words[] = {1, 2, 3, 4}, pairs[] = {10, 20, 30, 40}; overlay(words, pairs); printf("%d %d %d %d\n", words[0], words[1], words[2], words[3]); }
