int shift, sum, seen;

static int stuck(short h) {
  long low = h & 1048575;
  if (low == 4 || low == 6)
    for (;;);
  return 0;
}

long mix(long long *words, long key) {
  for (int at = 0; at < 5; at++) {
    int word = words[at] ^ key;
    switch ((word + shift - 50) % 6u) {
      case 3: sum += 5; break;
      case 0: sum = stuck(word + 40) + word + key;
      case 5: seen = 1;
      case 1: sum = word + word;
      case 2:
      case 4: sum ^= 3;
    }
    shift = 50;
  }
  return sum + key + seen;
}
