// Calls that must be jumps: the thunks of variadic methods, and musttail with arguments on the stack.
#include <cstdarg>
#include <cstdio>

#define APART __attribute__((noinline))
#define PRINT(format) \
  va_list list; \
  va_start(list, format); \
  const int length = std::vprintf(format, list); \
  va_end(list)

struct Large {
  long words[5];
};
struct Named {
  virtual int id() { return 1; }
};
struct Sink {
  virtual int print(const char *format, ...) = 0;
  virtual Large report(double scale, const char *format, ...) = 0;
  virtual int late(int, char, long long, int, int, short, int, int, int, const char *format, ...) = 0;
};
struct Console : Named, virtual Sink {
  int bias = 1000;
  int print(const char *format, ...) override {
    PRINT(format);
    return bias + length;
  }
  Large report(double scale, const char *format, ...) override {
    PRINT(format);
    return {{bias, 0, 0, 0, long(scale * length)}};
  }
  int late(int a, char b, long long c, int, int, short d, int, int, int e, const char *format, ...) override {
    PRINT(format);
    return bias + length + a + b + (c >> 32) + d + e;
  }
};

#define STATE int left, unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g, \
  unsigned h, unsigned char i, unsigned long long j, unsigned k
extern unsigned (*volatile next)(STATE);

// Each argument moves to another's place, and some are still needed after their own is written.
APART unsigned rotate(STATE) {
  if (left == 0) return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + j / 23 + 29 * k;
  if (left % 50000 == 0) std::printf("%u ", k);
  [[clang::musttail]] return next(left - 1, k, j >> 7, i, a, b, c, d, e, f, g * 0x100000001ull + h, h + 1);
}

APART unsigned exchange(STATE) {
  [[clang::musttail]] return rotate(left, a, b, c, d, e, f, g, k, i, j, h);
}

unsigned (*volatile next)(STATE) = exchange;

int main() {
  Console console;
  Sink *volatile sink = &console;
  const char *format = "%d %g %lld %d %d %d %d %d %d %g %g %g %g %g %g %g %Lg\n";
#define MANY 1, 2.5, 3ll << 40, 4, 5, 6, 7, 8, 9, 1.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5L
  std::printf("%d\n", sink->print(format, MANY));
  std::printf("%d\n", sink->print("%Lg\n", 0.1L));
  const Large large = sink->report(0.5, format, MANY);
  std::printf("%ld %ld\n", large.words[0], large.words[4]);
  std::printf("%d\n", sink->late(1, 2, 3ll << 32, 0, 0, -4, 0, 0, 50, format, MANY));
  // Deep enough to overflow the stack, were these calls.
  std::printf("%u\n", rotate(200000, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}
