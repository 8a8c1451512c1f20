struct job {
  struct job *next;
  unsigned size;
};

extern volatile unsigned small_port;
extern volatile char large_port;

/* Both arms end in the same short block,
   which is worth copying into one of them. */
void drain(struct job **queues, int count) {
  for (int at = 0; at < count; at++) {
    struct job *job = queues[at];
    do {
      if (job->size < 100)
        small_port = job->size;
      else
        large_port = job->size >> 8;
      job = job->next;
    } while (__builtin_expect_with_probability(job != 0, 1, 0.5));
  }
}
