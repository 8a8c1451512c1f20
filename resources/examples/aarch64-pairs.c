struct packet {
  long header, length, checksum, flags;
};

/* Neighbours pair up, until a store
   that may alias gets between them. */
long forward(struct packet *to,
             struct packet *from,
             long *count) {
  long header = from->header;
  long length = from->length;
  to->header = header + 1;
  to->length = length - 8;
  long checksum = from->checksum;
  *count = length;
  return checksum ^ from->flags;
}
