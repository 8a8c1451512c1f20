// Preloaded into llc, which writes each word of a dump with a system call of its own. That takes
// four fifths of the time of -print-after-all.
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void buffer(void) {
  static char room[1 << 20];
  setvbuf(stderr, room, _IOFBF, sizeof room);
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
  if (descriptor != STDERR_FILENO)
    return syscall(SYS_write, descriptor, bytes, count);
  return (ssize_t)fwrite_unlocked(bytes, 1, count, stderr);
}
