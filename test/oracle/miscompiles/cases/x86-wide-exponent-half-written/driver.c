#include <stdint.h>
#include <stdio.h>
long exponent(double);
int main(){printf("%d\n",exponent(0.125)==-2);}
