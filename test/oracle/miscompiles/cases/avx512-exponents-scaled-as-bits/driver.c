#include <stdint.h>
#include <stdio.h>

typedef float reals __attribute__((vector_size(16)));
typedef int words __attribute__((vector_size(16)));
reals scaled(reals, words);
int main(void) { printf("%g\n", scaled((reals){3, 1, 1, 1}, (words){4, 1, 1, 1})[0]); }
