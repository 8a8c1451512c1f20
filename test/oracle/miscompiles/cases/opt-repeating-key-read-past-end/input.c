void mask(unsigned char *payload, unsigned long length) {
  const unsigned key = 0x11223344;
  for (unsigned at = 0; at < length; at++) payload[at] += ((const unsigned char *)&key)[at % 4];
}
