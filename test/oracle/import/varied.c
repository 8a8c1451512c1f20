// A little of everything that shapes a dump: loops, switches, calls, spills, frames and assembly.
struct pair { int key; long long value; };
extern int report(int, ...);
extern void fill(void *, unsigned long);
extern unsigned char table[256];
int total;

static int scaled(int x) { return 3 * x + 1; }

int sum_keys(const struct pair *pairs, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    sum += scaled(pairs[i].key) + pairs->key;
    if (sum > 900) total = sum;
  }
  return sum;
}

int dispatch(int kind, struct pair *pair, float weight) {
  int scratch[6];
  fill(scratch, sizeof scratch);
  switch (kind) {
    case 0: return report(1);
    case 1: return pair->key * 70001;
    case 2: return report(3, weight * 1.37f);
    case 3: __asm__ volatile("" : "+r"(kind) : : "memory"); return kind;
    case 4: return (int)(pair->value >> 9);
    default: return table[3] > 2 ? kind : scratch[1];
  }
}

unsigned crowded(const unsigned *in, unsigned rounds) {
  unsigned a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5], g = in[6];
  unsigned h = in[7], i = in[8], j = in[9], k = in[10], l = in[11], m = in[12];
  while (rounds--) {
    a += b ^ m; b += c ^ a; c += d ^ b; d += e ^ c; e += f ^ d; f += g ^ e; g += h ^ f;
    h += i ^ g; i += j ^ h; j += k ^ i; k += l ^ j; l += m ^ k; m += a ^ l;
    if (a == 77) fill(0, a);
  }
  return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h ^ i ^ j ^ k ^ l ^ m;
}

long many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  return a * j - b * i + (c ^ h) + (d | g) + (e & f);
}

void transpose(unsigned char *out, const unsigned char *in, int rows, int columns) {
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      out[column * rows + row] = table[in[row * columns + column]];
}
