// The argument becomes `$w0 = MOVi32imm 24, implicit-def $x0`, after $x0 has held the loaded lock.
void *allocate(unsigned long size);
void enter(void *lock);

void *make(void **locks) {
  void *lock = locks[3];
  if (lock)
    enter(lock);
  *locks = allocate(24);
  return locks;
}
