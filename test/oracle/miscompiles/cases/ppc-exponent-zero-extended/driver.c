#include <stdint.h>
#include <stdio.h>
double scale(double,int*);
int main(){int e=-2;printf("%g\n",scale(10,&e));}
