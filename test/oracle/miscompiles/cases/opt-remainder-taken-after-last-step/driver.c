#include <stdio.h>

int slot(void);
int main(void) { printf("%d\n", slot()); }
