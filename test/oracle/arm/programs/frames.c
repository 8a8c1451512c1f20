// Frames and code layouts that ordinary programs rarely have. It prints a number for each.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))
#define TIMES4(f, n) f(n) f(n + 1) f(n + 2) f(n + 3)
#define TIMES16(f, n) TIMES4(f, n) TIMES4(f, n + 4) TIMES4(f, n + 8) TIMES4(f, n + 12)
#define TIMES64(f, n) TIMES16(f, n) TIMES16(f, n + 16) TIMES16(f, n + 32) TIMES16(f, n + 48)
#define TIMES256(f) TIMES64(f, 0) TIMES64(f, 64) TIMES64(f, 128) TIMES64(f, 192)

static volatile unsigned seed = 3;

APART unsigned stir(void *memory, unsigned bytes) {
  unsigned char *at = memory;
  for (unsigned i = 0; i < bytes; i++) at[i] = i * 7 + seed;
  return bytes;
}

// Stack arguments and the ends of the arrays are out of reach of every short encoding.
#define LARGE(name, words)                                                    \
  APART unsigned name(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, short f) { \
    volatile unsigned first[words], second[words];                            \
    volatile unsigned char bytes[77];                                         \
    stir((void *)first, sizeof first), stir((void *)second, sizeof second), stir((void *)bytes, 77); \
    for (unsigned i = 0; i < 5; i++) {                                        \
      first[words - 1] = a < b ? c : e;                                       \
      second[9] = a += b ^ f, second[words / 2] = b += c, bytes[70] = c += d; \
      d += second[i] + first[words - 1] + bytes[70 + i];                      \
    }                                                                         \
    return a + b + c + d + e + f + second[9] + second[words / 2];             \
  }
LARGE(large130, 130)
LARGE(large300, 300)
LARGE(large1100, 1100)
LARGE(large300000, 300000)

APART unsigned dynamic(unsigned count, unsigned b, unsigned c, unsigned d, unsigned e) {
  volatile unsigned fixed[70];
  unsigned total = stir((void *)fixed, sizeof fixed);
  for (unsigned round = 1; round < 4; round++) {
    unsigned char grown[count * round];
    total += stir(grown, sizeof grown) + large130(b, c, d, e, total, round);
    total += grown[count - 1] + fixed[69] + ((uintptr_t)grown & 3);
  }
  return total + e;
}

APART unsigned overAligned(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e) {
  _Alignas(256) unsigned char block[300];
  unsigned char *grown = __builtin_alloca_with_align(a, 512);
  volatile uintptr_t addresses[] = {(uintptr_t)block, (uintptr_t)grown};
  stir(block, sizeof block), stir(grown, a);
  return block[299] + grown[1] + (addresses[0] & 255) + (addresses[1] & 63) + b + c + d + e;
}

APART long long variadic(int count, ...) {
  _Alignas(32) volatile long long total = 0;
  va_list list;
  va_start(list, count);
  while (count--) total = total * 3 + va_arg(list, int) + va_arg(list, long long);
  va_end(list);
  return total;
}

struct Bulk { unsigned words[400]; };
APART unsigned byValue(unsigned first, struct Bulk bulk, unsigned last) {
  return first + bulk.words[0] + bulk.words[3] + bulk.words[399] + last;
}

APART unsigned highRegisters(unsigned a) {
  __asm__ volatile("mov r8, %0; mov r9, %0; mov r11, %0" : : "l"(a) : "r8", "r9", "r11");
  return a + stir(&a, 1);
}

APART unsigned assembly(unsigned a, unsigned long long wide) {
  unsigned sum, stored = a;
  __asm__("adds %0, %1, %2" : "=l"(sum) : "l"(a), "I"(5) : "cc");
  __asm__("ldr r3, %1; adds %0, r3" : "+l"(sum) : "m"(stored) : "r3", "cc");
  __asm__("adds %Q0, %Q0, %Q0; adcs %R0, %R0" : "+r"(wide) : : "cc");
  __builtin_arm_dmb(15), __builtin_arm_isb(15), __builtin_arm_yield();
  return sum + (wide >> 7);
}

// No gap in the code for a pool, and a loop whose branch is beyond the reach of `b`.
#define MIX(n) x = (x ^ seed) * (0x9e3779b1u + 0x1234567u * (n));
APART unsigned islands(unsigned x) {
  for (int round = 0; round < seed; round++) {
    TIMES256(MIX)
  }
  return x;
}

// A table that needs halfwords, with targets on both sides of it.
#define CASE(n) case n: x = x * (0x10001u * (n) + 3) + seed; break;
APART unsigned tables(unsigned x) {
  for (unsigned i = 0; i < 600; i++) {
    switch ((x >> 9) % 270) {
      TIMES256(CASE)
      case 258: case 260: case 263: continue;
      default: x += i;
    }
    x ^= i;
  }
  return x;
}

APART unsigned computed(unsigned x) {
  static void *const places[] = {&&even, &&odd, &&done};
  int left = 9;
even:
  x = x * 3 + 1;
odd:
  x ^= x >> 3;
  goto *places[--left == 0 ? 2 : x & 1];
done:
  return x;
}

APART unsigned atomics(unsigned x) {
#ifdef __thumb2__
  static _Atomic unsigned word;
  static _Atomic signed char byte = -3;
  signed char expected = -3;
  static unsigned plain = 7;
  static unsigned char small = 9;
  while (__builtin_arm_strex(__builtin_arm_ldrex(&plain) + x, &plain)) {}
  while (__builtin_arm_strex(__builtin_arm_ldrex(&small) + x, &small)) {}
  __builtin_arm_clrex();
  x = __builtin_arm_ssat(plain * -99, 8) + __builtin_arm_usat(small * 99, 7);
  word = x, word += 5, word ^= 9;
  return __c11_atomic_compare_exchange_strong(&byte, &expected, 8, 5, 5) + word + byte++;
#else
  return x;
#endif
}

int main(void) {
  static struct Bulk bulk;
  unsigned s = seed;
  stir(&bulk, sizeof bulk);
  printf("%u %u\n", large130(s, 2, 3, 4, 5, -6), large300(s, 9, 3, 4, 5, -6));
  printf("%u %u\n", large1100(s, 2, 3, 4, 5, -6), large300000(s, 9, 3, 4, 5, -6));
  printf("%u %u\n", dynamic(s + 10, 2, 3, 4, 5), overAligned(s + 6, 2, 3, 4, 5));
  printf("%lld %u\n", variadic(3, 1, 2LL << 40, 3, -4LL, 5, 6LL), byValue(s, bulk, 8));
  printf("%u %u\n", highRegisters(s) & 1 << 31, assembly(s, 0x1c0000001ULL * s));
  printf("%u %u %u %u\n", islands(s), tables(s), computed(s), atomics(s));
}
