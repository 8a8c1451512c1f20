#include <stdint.h>
#include <stdio.h>

#include <sys/mman.h>
#include <ucontext.h>
void two_pools(void);
void note(char *near, char *far) { printf("%ld\n", near - far); }
int main(void) {
  ucontext_t back, deep;
  getcontext(&deep);
  deep.uc_stack.ss_size = 5ul << 30;
  deep.uc_stack.ss_sp = mmap(0, 5ul << 30, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  deep.uc_link = &back;
  makecontext(&deep, two_pools, 0);
  swapcontext(&back, &deep);
}
