#include <stdint.h>
#include <stdio.h>

typedef long pair __attribute__((vector_size(16)));
long total(const char *, pair);
int main(void) { printf("%ld\n", total("\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17\20", (pair){0, 0})); }
