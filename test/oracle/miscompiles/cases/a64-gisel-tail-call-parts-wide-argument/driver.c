#include <stdint.h>
#include <stdio.h>
long start(__int128,__int128,long);
int main(){printf("%ld\n",start((__int128)40<<64|5,900,2));}
