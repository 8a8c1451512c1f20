#include <stdint.h>
#include <stdio.h>
char room[8];
asm(".globl buffer\nbuffer: mov x21, 5\nadrp x0, room\nadd x0, x0, :lo12:room\nret\n"
    "error_of: stp x21, x30, [sp, -16]!\nmov x21, 0\nbl copy\nmov x0, x21\nldp x21, x30, [sp], 16\nret");
long error_of(char*,long);
int main(){printf("%ld\n",error_of("abc",3));}
