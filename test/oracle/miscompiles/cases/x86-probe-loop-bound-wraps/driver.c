#include <stdint.h>
#include <stdio.h>

#include <sys/mman.h>
#include <ucontext.h>
void pool(void);
void note(char *bytes) { puts("reached"); }
int main(void) {
  ucontext_t back, deep;
  getcontext(&deep);
  deep.uc_stack.ss_size = 3ul << 30;
  deep.uc_stack.ss_sp = mmap(0, 3ul << 30, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  deep.uc_link = &back;
  makecontext(&deep, pool, 0);
  swapcontext(&back, &deep);
}
