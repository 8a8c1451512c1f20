#include <stdint.h>
#include <stdio.h>
int rest(double);
int main(){printf("%d\n",rest(__builtin_nan("")));}
