#include <stdint.h>
#include <stdio.h>
int blend(long*,long*,int,int*);
int main(){long a=15,b=1;int o;printf("%x\n",blend(&a,&b,0,&o));}
