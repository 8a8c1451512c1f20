#include <stdint.h>
#include <stdio.h>
long lookup(long,long*);
int main(){long p[2]={3,4};printf("%ld\n",lookup(1L<<40,p));}
