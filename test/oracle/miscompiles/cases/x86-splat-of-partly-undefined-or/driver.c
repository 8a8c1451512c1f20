#include <stdint.h>
#include <stdio.h>
int total(int);
int main(){printf("%d\n",total(40));}
