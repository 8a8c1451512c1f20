#include <stdint.h>
#include <stdio.h>
int weight(char*);
int main(){printf("%d\n",weight("\1\6"));}
