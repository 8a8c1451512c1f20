#include <stdint.h>
#include <stdio.h>

typedef float reals __attribute__((vector_size(16)));
typedef int words __attribute__((vector_size(16)));
reals mend(reals, reals, words);
int main(void) {
  reals r = mend((reals){1, 2, 3, 4}, (reals){5, 6, 7, 8}, (words){0});
  printf("%g %g\n", r[0], r[1]);
}
