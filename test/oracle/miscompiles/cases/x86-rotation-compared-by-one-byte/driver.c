#include <stdint.h>
#include <stdio.h>
int uniform(int);
int main(){printf("%d\n",uniform(0x7a01027a));}
