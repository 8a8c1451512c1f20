#include <stdint.h>
#include <stdio.h>
double scale(double,long);
int main(){printf("%g\n",scale(3,(1L<<32)+1));}
