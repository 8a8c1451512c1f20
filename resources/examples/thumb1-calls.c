void blend(int first, int second, int third);

/* Three arguments and the address of blend all live across the calls,
   and Thumb-1 has only r4, r5 and r6 to keep them in. */
void cycle_colours(int red, int green, int blue) {
  blend(red, green, blue);
  blend(green, blue, red);
  blend(blue, red, green);
  blend(red, red, blue);
}
