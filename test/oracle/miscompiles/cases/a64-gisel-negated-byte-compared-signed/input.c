typedef unsigned char bytes __attribute__((vector_size(8)));

int first_is_natural(unsigned char first) {
  bytes negated = -(bytes){first, 8, 4, 9};
  bytes flags = {negated[0] >= 0 && 8};
  return flags[0];
}
