#include <stdint.h>
#include <stdio.h>

long any_window(long, long);
int main(void) { puts(any_window(0, -1) == -1 ? "every bit is set" : "a bit is clear"); }
