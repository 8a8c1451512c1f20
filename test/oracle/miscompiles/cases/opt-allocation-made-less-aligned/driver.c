// The input is a whole program.
