/* What the real programs leave out: unwinding, unusual frames, atomics, inline assembly, far branches. */
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <unwind.h>

#define APART __attribute__((noinline))

static volatile long one = 1, sink;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *count) {
  ++*(int *)count;
  return _URC_NO_REASON;
}

/* It reaches the start of the program only if every frame on the way is described truly. */
APART static int depth(void *keep) {
  int count = 0;
  sink = (long)keep;
  _Unwind_Backtrace(count_frame, &count);
  return count;
}

APART long cold_after_epilogue(long n) {
  long kept = n * one, local[3];
  if (__builtin_expect(n > 2, 0)) return depth(local) + kept;
  return kept;
}

APART long large(long n) {
  volatile char low[5000], middle[70001];
  volatile short high[20000];
  low[4999] = n, middle[70000] = 2, middle[n] = 3, high[19999] = -4;
  return cold_after_epilogue(n) + low[4999] + middle[70000] + middle[n] + high[19999];
}

APART long dynamic_and_aligned(long n, long b, long c, long d, long e, long f, long g, long h, long ninth) {
  _Alignas(256) volatile long aligned[700];
  long sum = 0;
  for (long round = 1; round < 4; round++) {
    volatile char sized[n * round];
    sized[n * round - 1] = round, aligned[699] = ninth;
    sum += large(n) + sized[n * round - 1] + aligned[699] + ((uintptr_t)aligned & 255);
    printf("%ld %ld %ld %ld %ld %ld %ld %ld %ld\n", b, c, d, e, f, g, h, ninth, sum);
  }
  return sum;
}

APART double mixed(int count, ...) {
  va_list list, again;
  double sum = 0;
  va_start(list, count);
  va_copy(again, list);
  while (count--) {
    sum = sum * 3 + va_arg(list, long);
    sum += va_arg(list, double);
  }
  sum += va_arg(again, long);
  va_end(again);
  va_end(list);
  return sum;
}

#define ATOMICS(type)                                                                        \
  {                                                                                          \
    static type cell = -3;                                                                   \
    type expected = -2 * one;                                                                \
    long old = __atomic_fetch_add(&cell, one, __ATOMIC_RELAXED);                             \
    int won = __atomic_compare_exchange_n(&cell, &expected, -9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);  \
    int lost = __atomic_compare_exchange_n(&cell, &expected, 5, 0, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);  \
    long least = __atomic_fetch_min(&cell, -20, __ATOMIC_ACQ_REL);                           \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                 \
    __atomic_store_n(&cell, __atomic_load_n(&cell, __ATOMIC_ACQUIRE) ^ 6, __ATOMIC_RELEASE); \
    printf("%ld %d %d %ld %ld %ld\n", old, won, lost, (long)expected, least, (long)cell);    \
  }

APART void atomics(void) { ATOMICS(signed char) ATOMICS(unsigned short) ATOMICS(int) ATOMICS(long) }

APART void assembly(int word, double real) {
  long memory = 40, loaded;
  register long fixed __asm__("x21") = 5;
  __asm__("add %w0, %w0, %1" : "+r"(word) : "I"(12));
  __asm__("ldr %0, %1\n\tadd %0, %0, %2" : "=&r"(loaded) : "Q"(memory), "r"(fixed));
  __asm__("fadd %d0, %d1, %d1" : "=w"(real) : "w"(real));
  __asm__ volatile("mov x19, %x0\n\tmovi v9.2d, 0" : : "rZ"(0L) : "x19", "v9", "cc", "memory");
  printf("%d %ld %g\n", word, loaded, real);
}

APART void floats(double x, double y, float z) {
  printf("%d%d%d%d ", __builtin_islessgreater(x, y), !__builtin_islessgreater(x, 0), x < y && z >= 2, isunordered(x, z));
  printf("%a %a %a %a %a ", fma(x, -y, z), copysign(z, y), fmin(x, y), roundf(z), -(x * y));
  printf("%La %a %d\n", (long double)x / 3, (double)(_Float16)z, __builtin_popcountl((long)(z * 1e9f)));
}

APART long far(long n) {
  while (n & 8) {
    __asm__ volatile("b 1f\n.space 40000\n1:");
    n += one;
  }
  static void *const places[] = {&&even, &&odd};
  goto *places[n & 1];
even:
  return n;
odd:
  return -n;
}

int main(void) {
  printf("%ld\n", dynamic_and_aligned(5 * one, 2, 3, 4, 5, 6, 7, 8, 9 * one));
  printf("%g\n", mixed(9, one, .5, 2L, 1.5, 3L, 2.5, 4L, 3.5, 5L, 4.5, 6L, 5.5, 7L, 6.5, 8L, 7.5, 9L, 8.5));
  atomics();
  assembly(30 * one, 1.25 * one);
  floats(1.1 * one, -2.2, 2.5f * one);
  floats(0.0 * one, NAN, 1.0f / 3 * one);
  printf("%ld %ld\n", far(9 * one), far(3 * one));
  return 0;
}
