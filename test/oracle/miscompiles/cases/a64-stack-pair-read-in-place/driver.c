#include <stdint.h>
#include <stdio.h>
void keep(long,long,long,long,long,long,long,long,long,long); void show(short*p){printf("%d %d\n",p[0],p[1]);}
int main(){keep(0,0,0,0,0,0,0,0,11,22);}
