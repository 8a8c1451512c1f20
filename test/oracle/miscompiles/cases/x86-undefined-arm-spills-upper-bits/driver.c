#include <stdint.h>
#include <stdio.h>
unsigned long pack(long,int);
int main(){printf("%ld\n",pack(-1,0)>>48);}
