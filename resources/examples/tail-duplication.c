void flush(int row);

/* Both arms of the inner test end in the same short block, which is worth copying into them. */
int scan(const int *cells, int rows, int columns, int limit) {
  int total = 0;
  for (int row = 0; row < rows; row++) {
    for (int left = columns; left > 0; left--) {
      int cell = *cells++;
      if (cell > limit)
        flush(row);
      else
        total += cell / limit;
    }
  }
  return total;
}
