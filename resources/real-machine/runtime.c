/*
 * Runs one compiled function for Spillway, which plays the rest of the world over a pipe.
 *
 * None of the function's memory is mapped, and none of its callees exist. So each first touch of a
 * page faults, and we ask Spillway for its contents. Each call faults too, and we ask which stub
 * takes the arguments. At each call and at the end, we send the bytes that have changed.
 * src-core/check/real/messages.ts describes the messages.
 */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

enum { READY, TOUCHED, WROTE, JUMPED, CALLED, RETURNED, SIGNALLED, EXHAUSTED };
enum { START, PAGE, PUT, STUB, RESUME, ABANDON };
enum { ILLEGAL, CRASH, TIME };
enum { BUFFER_BYTES = 1 << 14, MEMORY_BYTES = 1 << 24, SMALLEST_PAGE = 4096 };
enum { SECONDS_PER_TICK = 1, MOST_TICKS = 10, SECONDS_IN_ALL = 120 };

struct header {
  uint64_t kind, value, size;
};

/* These two are generated for each function. The first gives whether a register was not preserved.
 */
extern int spillway_enter(void);
extern void *const spillway_stubs[];
/* Arguments and results. */
_Alignas(64) unsigned char spillway_buffer[BUFFER_BYTES];

static size_t page_bytes, page_count;
static unsigned char *pages[MEMORY_BYTES / SMALLEST_PAGE];
/* Each page as Spillway knows it. */
static unsigned char known[MEMORY_BYTES];
static ucontext_t server, subject;
static sigjmp_buf next_input;
static volatile sig_atomic_t is_in_subject, has_spoken, ticks;
static int has_returned, has_clobbered;

static void write_all(const void *data, size_t size) {
  for (ssize_t done; size > 0; data = (const char *)data + done, size -= done)
    if ((done = write(1, data, size)) <= 0)
      _exit(1);
}

static void read_all(void *data, size_t size) {
  for (ssize_t done; size > 0; data = (char *)data + done, size -= done)
    if ((done = read(0, data, size)) <= 0)
      _exit(0);
}

static void tell(int kind, uint64_t value, const void *data, size_t size) {
  struct header header = {kind, value, size};
  has_spoken = 1;
  write_all(&header, sizeof header);
  write_all(data, size);
}

static struct header hear(void) {
  struct header header;
  read_all(&header, sizeof header);
  if (header.kind == ABANDON)
    siglongjmp(next_input, 1);
  return header;
}

static void tell_writes(void) {
  for (size_t index = 0; index < page_count; index++) {
    unsigned char *now = pages[index], *before = known + index * page_bytes;
    if (memcmp(now, before, page_bytes) == 0)
      continue;
    size_t first = 0, end = page_bytes;
    while (now[first] == before[first])
      first++;
    while (now[end - 1] == before[end - 1])
      end--;
    tell(WROTE, (uintptr_t)(now + first), now + first, end - first);
    memcpy(before, now, page_bytes);
  }
}

static _Noreturn void end_with(int kind, uint64_t value, size_t size) {
  tell_writes();
  tell(kind, value, spillway_buffer, size);
  for (;;)
    hear();
}

static int find_page(const unsigned char *address) {
  for (size_t index = 0; index < page_count; index++)
    if ((uintptr_t)address - (uintptr_t)pages[index] < page_bytes)
      return index;
  return -1;
}

/* A page that is not mapped yet will come with these bytes in it. */
static void put(struct header header) {
  read_all(spillway_buffer, header.size);
  for (size_t at = 0; at < header.size; at++) {
    unsigned char *address = (unsigned char *)(uintptr_t)header.value + at;
    int index = find_page(address);
    if (index >= 0)
      *address = known[index * page_bytes + (address - pages[index])] = spillway_buffer[at];
  }
}

static void map_page(unsigned char *address) {
  unsigned char *start = address - (uintptr_t)address % page_bytes;
  if ((page_count + 1) * page_bytes > MEMORY_BYTES)
    end_with(EXHAUSTED, 0, 0);
  if (!start ||
      mmap(start, page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != start)
    end_with(SIGNALLED, CRASH, 0);
  unsigned char *copy = known + page_count * page_bytes;
  pages[page_count++] = start;
  tell(TOUCHED, (uintptr_t)start, 0, 0);
  read_all(copy, hear().size);
  memcpy(start, copy, page_bytes);
}

#if defined __x86_64__
#define PC(context) (context)->gregs[REG_RIP]
#elif defined __i386__
#define PC(context) (context)->gregs[REG_EIP]
#elif defined __powerpc64__
#define PC(context) (context)->gp_regs[32]
#elif defined __aarch64__
#define PC(context) (context)->pc
#elif defined __arm__
#define PC(context) (context)->arm_pc
#elif defined __riscv
#define PC(context) (context)->__gregs[REG_PC]
#endif

static void go_to_stub(mcontext_t *context) {
  tell(JUMPED, (uintptr_t)PC(context), 0, 0);
  uintptr_t stub = (uintptr_t)spillway_stubs[hear().value];
#if defined __arm__
  enum { THUMB = 1 << 5 };
  context->arm_cpsr = (context->arm_cpsr & ~THUMB) | (stub & 1 ? THUMB : 0);
  stub &= ~1;
#elif defined __powerpc64__
  /* A function finds its table of contents from its own address in r12. */
  context->gp_regs[12] = stub;
#endif
  PC(context) = stub;
}

static int is_jump(const siginfo_t *info, const mcontext_t *context) {
#if defined __powerpc64__
  /* QEMU gives a stale address for a failed fetch. The program is static, so all its code is here.
   */
  extern const char __executable_start[], etext[];
  if (PC(context) < (uintptr_t)__executable_start || PC(context) >= (uintptr_t)etext)
    return 1;
#endif
  return (uintptr_t)info->si_addr == (uintptr_t)PC(context);
}

/* Under QEMU, serving thousands of calls takes seconds, and that is no endless loop. */
static int may_go_on(void) {
  int was_served = has_spoken;
  has_spoken = 0;
  return ++ticks < MOST_TICKS && was_served;
}

static void on_signal(int number, siginfo_t *info, void *data) {
  mcontext_t *context = &((ucontext_t *)data)->uc_mcontext;
  int was_in_subject = is_in_subject;
  if (number == SIGVTALRM && (may_go_on() || !was_in_subject))
    return;
  is_in_subject = 0;
  if (number == SIGVTALRM)
    end_with(SIGNALLED, TIME, 0);
  if (number == SIGILL || number == SIGTRAP)
    end_with(SIGNALLED, ILLEGAL, 0);
  if (number != SIGSEGV)
    end_with(SIGNALLED, CRASH, 0);
  if (is_jump(info, context))
    go_to_stub(context);
  else if (find_page(info->si_addr) < 0)
    map_page(info->si_addr);
  else
    end_with(SIGNALLED, CRASH, 0);
  is_in_subject = was_in_subject;
}

/* A stub has put its arguments in the buffer, and finds its result there afterwards. */
void spillway_call(void) { swapcontext(&subject, &server); }

static void enter(void) {
  has_clobbered = spillway_enter();
  has_returned = 1;
}

static void limit_time(int seconds) {
  struct itimerval timer = {{seconds, 0}, {seconds, 0}};
  setitimer(ITIMER_VIRTUAL, &timer, 0);
}

/* The function gets a stack at the address that Spillway names, which is paged in like the rest. */
static _Noreturn void run_input(void) {
  struct header start = hear();
  read_all(spillway_buffer, start.size);
  getcontext(&subject);
  subject.uc_stack.ss_size = MEMORY_BYTES;
  subject.uc_stack.ss_sp = (char *)(uintptr_t)start.value - MEMORY_BYTES;
  subject.uc_link = &server;
  makecontext(&subject, enter, 0);
  has_returned = 0;
  ticks = has_spoken = 0;
  limit_time(SECONDS_PER_TICK);
  for (;;) {
    is_in_subject = 1;
    swapcontext(&server, &subject);
    is_in_subject = 0;
    if (has_returned)
      end_with(RETURNED, has_clobbered, start.size);
    tell_writes();
    tell(CALLED, 0, spillway_buffer, start.size);
    struct header reply;
    while ((reply = hear()).kind == PUT)
      put(reply);
    read_all(spillway_buffer, reply.size);
  }
}

int main(void) {
  static unsigned char signal_stack[1 << 18];
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGVTALRM};
  struct sigaction action = {.sa_sigaction = on_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS_IN_ALL, SECONDS_IN_ALL});
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, 0);
  sigfillset(&action.sa_mask);
  for (size_t index = 0; index < sizeof signals / sizeof *signals; index++)
    sigaction(signals[index], &action, 0);
  page_bytes = getpagesize();
  uint64_t own_stack = (uintptr_t)&action;
  tell(READY, page_bytes, &own_stack, sizeof own_stack);
  sigsetjmp(next_input, 1);
  limit_time(0);
  while (page_count > 0)
    munmap(pages[--page_count], page_bytes);
  run_input();
}
