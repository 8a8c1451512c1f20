#include <stdint.h>
#include <stdio.h>

#include <stdarg.h>
int first_of(va_list *list) { return va_arg(*list, int); }
int run(int);
int main(void) { printf("%d\n", run(41) == 42); }
