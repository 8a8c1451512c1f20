#include <stdint.h>
#include <stdio.h>
short field(short*,int*);
int main(){short v=0x1234;int o;field(&v,&o);printf("%x\n",o);}
