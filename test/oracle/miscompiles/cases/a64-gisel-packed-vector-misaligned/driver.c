#include <stdint.h>
#include <stdio.h>
#include <stdarg.h>
typedef short V __attribute__((vector_size(16))); void give(V);
void take(double a,double b,double c,double d,double e,double f,double g,double h,double i,double low,double high){union{double d;short s;}u={high};printf("%d\n",u.s);}
int main(){give((V){1,2,3,4,5,6,7,8});}
