/* The corners of C that the real programs do not reach. Each line of output covers one. */
#include <alloca.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define KEPT __attribute__((noinline))
static volatile int seven = 7;

/* Global data of every kind */
int in_section __attribute__((section(".data.mine"))) = 11;
const int read_only[] __attribute__((section(".rodata.mine"))) = {1, 2, 3};
int tentative __attribute__((common));
char aligned_block[3] __attribute__((aligned(64))) = "ab";
struct __attribute__((packed)) Packed { char tag; long long wide; int *self; short tail; } packed = {1, -2, &in_section, 3};
const char *const strings[] = {"tab\there", "quote\"\\", "\xff\x01" "1", "inner" + 2};
double doubles[4] = {[2] = -0.5};
extern int absent(void) __attribute__((weak));
int aliased(int x) { return x + 1; }
int weak_alias(int) __attribute__((weak, alias("aliased")));
extern int data_alias __attribute__((alias("in_section")));
static int order;
__attribute__((constructor(2000))) static void second(void) { order = order * 10 + seven - 5; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + seven - 6; }
__attribute__((constructor)) static void third(void) { order = order * 10 + seven - 4; }
__attribute__((destructor)) static void last(void) { puts("destructor"); }

/* Arguments */
struct Large { int words[40]; };
struct Odd { char bytes[67]; };
struct Pair { long long a; char b; };

KEPT int by_value(int skew, struct Large large, struct Odd odd, int after) {
  large.words[1] += skew;
  return large.words[0] + large.words[1] + large.words[39] + odd.bytes[66] + after;
}

KEPT struct Large returned(int seed) {
  struct Large large;
  for (int at = 0; at < 40; at++) large.words[at] = seed * at;
  return large;
}

KEPT double variadic(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double sum = va_arg(again, int);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(list, int);
    if (*kinds == 'l') sum += va_arg(list, long long);
    if (*kinds == 'd') sum += va_arg(list, double);
    if (*kinds == 's') sum += va_arg(list, struct Pair).b;
  }
  va_end(again);
  va_end(list);
  return sum;
}

/* Frames */
KEPT int sum_of(const volatile char *bytes, int count) {
  int sum = 0;
  while (count-- > 0) sum = sum * 3 % 1009 + *bytes++;
  return sum;
}

KEPT int dynamic_frame(int size) {
  int sum = 0;
  char over_aligned[32] __attribute__((aligned(64)));
  memset(over_aligned, size, sizeof over_aligned);
  for (int round = 1; round < 4; round++) {
    char array[size * round];
    memset(array, round, sizeof array);
    sum += sum_of(array, sizeof array) + variadic("iiiiiiiii", 1, 2, 3, 4, 5, 6, 7, 8, round);
  }
  char *rest = alloca(size);
  memset(rest, 2, size);
  volatile uintptr_t address = (uintptr_t)over_aligned;
  return sum + sum_of(rest, size) + sum_of(over_aligned, 32) + address % 64;
}

KEPT int large_frame(int a, int b, int c, int d, int e, int f, int g, int h, int i) {
  volatile char low[5000], high[70000];
  volatile int between = i;
  for (int at = 0; at < 100; at++) low[4900 + at] = high[69900 + at] = at + a;
  return sum_of(low + 4900, 100) + sum_of(high + 69900, 100) + between + b + c + d + e + f + g + h;
}

KEPT int computed_goto(const unsigned char *code) {
  static const void *const labels[] = {&&stop, &&add, &&twice};
  static const int distances[] = {0, &&add - &&stop, &&twice - &&stop};
  int value = 0;
  goto *labels[*code++];
add:
  value += 3;
  goto *(&&stop + distances[*code++]);
twice:
  value *= 2;
  goto *labels[*code++];
stop:
  return value;
}

/* Inline assembly */
KEPT int assembly(int x) {
  int tied = x, early, loaded, stored = 0;
#ifdef __aarch64__
  register long fixed __asm__("x3") = x;
  __asm__("add %w0, %w0, %1" : "+r"(tied) : "I"(5));
  __asm__("mov %w0, #1\n\tadd %w0, %w0, %w1" : "=&r"(early) : "r"(tied));
  __asm__ volatile("add %0, %0, #2\n\tmov x19, #0" : "+r"(fixed) : : "x19", "cc");
  __asm__("ldr %w0, %2\n\tstr %w3, %1" : "=&r"(loaded), "=m"(stored) : "m"(in_section), "r"(early));
  __builtin_arm_dmb(15);
#else
  register int fixed __asm__("r3") = x;
  __asm__("adds %0, %1" : "+l"(tied) : "I"(5) : "cc");
  __asm__("movs %0, #1\n\tadds %0, %0, %1" : "=&l"(early) : "l"(tied) : "cc");
  __asm__ volatile("adds %0, #2\n\tmovs r4, #0\n\tmov r8, r4" : "+r"(fixed) : : "r4", "r8", "cc");
  __asm__("ldr %0, %2\n\tstr %3, %1" : "=&l"(loaded), "=m"(stored) : "m"(in_section), "l"(early));
  long long wide = (long long)x << 32 | 9;
  __asm__("eors %Q0, %R0" : "+l"(wide) : : "cc");
  tied += (int)wide;
  __builtin_arm_dmb(15);
#endif
  __builtin_arm_yield();
  __asm__ volatile("b 1f\n.Lown%=:\n1:" : : : "memory");
  return tied + 10 * early + 100 * fixed + 1000 * loaded + stored;
}

struct __attribute__((packed)) Outputs {
  char byte;
  long long wide;
  float real;
  struct { short low, high; } pair;
};

// Clang passes a pointer for each output that may be in memory, although a tie needs a register.
KEPT int either_place(struct Outputs *out, int x) {
  int sum = x, direct;
#ifdef __aarch64__
  __asm__("add %w0, %w0, %w2\n\tadd %w1, %w0, #1" : "+g"(sum), "=r"(direct) : "r"(x));
#else
  __asm__("add %0, %2\n\tmov %1, %0" : "+g"(sum), "=r"(direct) : "r"(x));
#endif
  __asm__ volatile("" : "=rm"(out->byte) : "0"((char)sum));
  __asm__ volatile("" : "=g"(out->wide), "=g"(out->real) : "0"((long long)x << 33), "1"(x / 2.0f));
  __asm__ volatile("" : "+m,r"(out->pair) : "r,m"(x) : "memory");
  int narrow;
  __asm__ volatile("" : "=g"(narrow) : "0"((intptr_t)(((long long)x << 32) + 3)));
  return 100 * sum + direct + 10000 * narrow;
}

/* Offsets from a symbol that no relocation holds, or no JavaScript number */
static int spacious[1 << 19];

KEPT void far_offsets(int x) {
  spacious[8191] = x, spacious[8192] = x + 1, spacious[500000] = x + 2;
  char *const start = (char *)spacious;
  static char *volatile kept;
#define SHOW(offset) (kept = (char *)spacious + (intptr_t)(offset), printf("%llx ", (long long)((uintptr_t)kept - (uintptr_t)start)))
  SHOW(32767), SHOW(32768), SHOW(-32768), SHOW(-32769), SHOW(2000001), SHOW(0x7fffffff), SHOW(0x80000001);
  SHOW(0x2000000000000001), SHOW(0xf100000000000003), SHOW(0x7fffffffffffffff);
  printf("%d %d %d\n", spacious[8184 + seven], spacious[8185 + seven], spacious[499993 + seven]);
}

/* A Thumb function's address is odd, whatever it is declared as */
extern char library_bytes[] __asm__("abs");

KEPT void odd_offsets(void) {
  static char *volatile base, *volatile moved;
#define DISTANCE(symbol, offset) (base = (char *)symbol, moved = (char *)symbol + offset, printf("%d ", (int)(moved - base)))
  DISTANCE(aliased, -1), DISTANCE(aliased, 5), DISTANCE(aliased, 2), DISTANCE(weak_alias, 1), DISTANCE(library_bytes, -1);
  puts("");
}

int main(void) {
  printf("%d %d %d %s %d\n", in_section, read_only[seven - 5], tentative, aligned_block, data_alias);
  printf("%lld %d %d %g\n", packed.wide, *packed.self, packed.tail, doubles[seven - 5]);
  for (int at = seven - 7; at < 4; at++) printf("%d ", sum_of(strings[at], strlen(strings[at])));
  printf("\n%d %d %d\n", order, absent ? absent() : -1, weak_alias(seven));

  struct Odd odd = {.bytes[66] = seven};
  struct Large large = returned(seven);
  int passed = by_value(seven, large, odd, 5);
  printf("%d %d\n", passed, large.words[1]);
  printf("%g\n", variadic("ildsdlidsil", 1, 2LL << 33, 0.5, (struct Pair){1, 2}, 0.25, 3LL, 4, 8.0, (struct Pair){1, 9}, 5, 6LL));
  printf("%d %d\n", dynamic_frame(seven * 9), large_frame(seven, 2, 3, 4, 5, 6, 7, 8, 9));
  printf("%d\n", computed_goto((const unsigned char[]){seven - 6, 2, 1, 1, 2, 0}));
  printf("%d\n", assembly(seven));
  struct Outputs out = {.pair = {3, 4}};
  printf("%d ", either_place(&out, seven));
  printf("%d %lld %g %d\n", out.byte, out.wide, out.real, out.pair.high);
  far_offsets(seven);
  odd_offsets();
  return 0;
}
