void tick(unsigned);

unsigned normalise(unsigned mantissa) {
  unsigned shifts = 0;
  while (!(mantissa & 1 << 23)) {
    mantissa <<= 1;
    tick(shifts++);
  }
  return shifts;
}
