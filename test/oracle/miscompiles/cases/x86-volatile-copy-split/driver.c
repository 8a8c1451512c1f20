#include <stdint.h>
#include <stdio.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
void publish(void*,void*,int); char*page;int stores;
// Each store to the page faults, is counted, and is then single-stepped.
void fault(int s,siginfo_t*i,ucontext_t*c){stores++;mprotect(page,4096,3);c->uc_mcontext.gregs[17]|=256;}
void step(int s,siginfo_t*i,ucontext_t*c){mprotect(page,4096,1);c->uc_mcontext.gregs[17]&=~256;}
int main(){_Alignas(16) int v[4]={0};page=mmap(0,4096,1,MAP_PRIVATE|MAP_ANONYMOUS,-1,0);
sigaction(SIGSEGV,&(struct sigaction){.sa_sigaction=(void*)fault,.sa_flags=SA_SIGINFO},0);
sigaction(SIGTRAP,&(struct sigaction){.sa_sigaction=(void*)step,.sa_flags=SA_SIGINFO},0);
publish(v,page,5);printf("%d\n",stores);}
