unsigned long units(const char *packed) {
  unsigned long count = 0;
  for (int unit;; count++) {
    __builtin_memcpy(&unit, packed + 4 * count, 4);
    if (unit == 0) return count;
  }
}
