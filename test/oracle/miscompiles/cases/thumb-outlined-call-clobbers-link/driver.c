#include <stdint.h>
#include <stdio.h>
char small[4][36]={{7}},large[4][36]={{9}}; void complain(){} void load(char*,int,int);
int main(){char b[64];load(b,2,0);printf("%d\n",b[4]);}
