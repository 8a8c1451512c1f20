#include <stdio.h>

struct term { long words[3]; };
long magnitude(struct term);
int main(void) { printf("%ld\n", magnitude((struct term){{-8}})); }
