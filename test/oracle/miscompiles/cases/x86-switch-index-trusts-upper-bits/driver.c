#include <stdint.h>
#include <stdio.h>

long mix(long long *, long);
long long words[5];
int main(void) {
  printf("%ld\n", mix(words, -976002));
}
