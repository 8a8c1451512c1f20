#include <stdint.h>
#include <stdio.h>
double twice(double);
int main(){printf("%g\n",twice(8));}
