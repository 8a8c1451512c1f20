#include <stdint.h>
#include <stdio.h>
int overflows(int);
int main(){printf("%d %d\n",overflows(1),overflows(3));}
