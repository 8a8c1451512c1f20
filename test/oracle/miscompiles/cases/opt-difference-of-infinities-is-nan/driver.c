#include <stdint.h>
#include <stdio.h>
double excess();
int main(){printf("%g\n",excess());}
