struct box { unsigned held; } kept;
_Bool stop;

static struct box descend(unsigned char now, unsigned char then) {
  if (now != 247) {
    if (1 ^ stop) {
      kept = descend(then, 247);
      return (struct box){};
    }
  }
  return kept;
}

int start(void) {
  descend(0, 0);
  return 5;
}
