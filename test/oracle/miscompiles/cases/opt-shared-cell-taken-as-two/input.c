void *malloc(unsigned long);
void show(long);

static int is_low(long **handle) { return **handle < 3; }
static void bump(long **handle) { show((**handle)++); }

static void count(long **reader, long **writer) {
  while (is_low(reader)) bump(writer);
}

void run(void) {
  long *cell = malloc(8), **reader = malloc(8), **writer = malloc(8);
  *cell = 0;
  *reader = *writer = cell;
  count(reader, writer);
}
