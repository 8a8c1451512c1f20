#include <stdint.h>
#include <stdio.h>
void slow(long); void combine(long a,long b,long c,long d,long e,long f,long*h,long x,long*t){printf("%d\n",*h==5&&*t==77);}
int main(){slow(5);}
