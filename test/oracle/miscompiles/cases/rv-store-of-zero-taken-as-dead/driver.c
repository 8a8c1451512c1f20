#include <stdint.h>
#include <stdio.h>
int clear(int*);
int main(){int v=1;printf("%d\n",clear(&v));}
