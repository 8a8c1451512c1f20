// A bare-metal image. It runs under QEMU's user mode, so its way out is Linux's exit call.
extern unsigned stack_top, data_image[], data_start[], data_end[], bss_start[], bss_end[];

volatile unsigned ticks;
unsigned table[] = {3, 5, 7, 11};
unsigned unused_table[] = {1, 2, 3};

unsigned unused_function(unsigned index) { return unused_table[index]; }

__attribute__((noinline)) unsigned weigh(unsigned index) {
  switch (index) {
    case 0: return table[1] * ticks;
    case 1: return table[2] + 0x12345678;
    case 2: return ticks << 3;
    case 3: return table[3] - 0x12345678;
    case 4: return table[0] ^ ticks;
    default: return 0;
  }
}

__attribute__((interrupt)) void tick_handler(void) { ticks += 1 + weigh(9); }

void default_handler(void) { for (;;) __builtin_arm_wfi(); }
void fault_handler(void) __attribute__((weak, alias("default_handler")));

__attribute__((naked, noreturn)) void leave(unsigned status) { __asm__("movs r7, #1\n svc #0"); }

void reset_handler(void) {
  for (volatile unsigned *from = data_image, *to = data_start; to < data_end;) *to++ = *from++;
  for (volatile unsigned *to = bss_start; to < bss_end;) *to++ = 0;
  void (*volatile tick)(void) = tick_handler;
  tick(), tick();
  unsigned total = 0;
  for (volatile unsigned index = 0; index < 6; index++) total += weigh(index);
  leave(total); // 10 + 7 + 16 + 11 + 1
}

__attribute__((section(".vectors"), used))
void *const vectors[] = {&stack_top, reset_handler, fault_handler, tick_handler};
