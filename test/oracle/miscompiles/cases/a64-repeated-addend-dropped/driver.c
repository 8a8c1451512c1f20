#include <stdint.h>
#include <stdio.h>
void twice(double*,long,double*);
int main(){double v[8]={1,2,3,4,5,6,7,8},o[2];twice(v,2,o);printf("%g %g\n",o[0],o[1]);}
