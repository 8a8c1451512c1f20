#include <stdint.h>
#include <stdio.h>
typedef double V __attribute__((vector_size(16))); V split(V,int*);
int main(){_Alignas(8) int e[2];V m=split((V){12,80},e);printf("%g %g %d %d\n",m[0],m[1],e[0],e[1]);}
