#include <stdio.h>

int classify(long);
int main(void) { printf("%d\n", classify(12)); }
