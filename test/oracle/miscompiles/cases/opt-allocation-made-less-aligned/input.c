void *aligned_alloc(unsigned long, unsigned long);
typedef int lanes __attribute__((vector_size(16)));

char ready = 0;
int pad;
static void *scratch;
lanes row;

int main(void) {
  int head;
  scratch = aligned_alloc(16, sizeof(lanes));
  *(lanes *)scratch = row;
  __builtin_memmove(&head, scratch, sizeof head);
  ready = head;
}
