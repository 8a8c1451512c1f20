#include <stdint.h>
#include <stdio.h>

int visit_all(void);
void visit(int i) {}
int main(void) { printf("%d\n", visit_all()); }
