#include <stdint.h>
#include <stdio.h>
double huge();
int main(){printf("%g\n",huge());}
