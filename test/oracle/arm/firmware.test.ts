/** A bare-metal image links with a linker script, loses what it does not use, and runs. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attempt, spillway, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';

const [SOURCE, SCRIPT] = ['firmware.c', 'firmware.ld'].map((name) =>
  join(import.meta.dirname, 'programs', name),
);

test.each([
  ['thumbv6m-none-eabi', '-mcpu=cortex-m0plus -Oz'],
  ['thumbv8m.base-none-eabi', '-mcpu=cortex-m23 -O2 -mlong-calls'],
  ['thumbv7m-none-eabi', '-mcpu=cortex-m3 -Oz -ffixed-r9'],
  ['thumbv7em-none-eabihf', '-mcpu=cortex-m4 -O2 -mexecute-only'],
  ['thumbv8m.main-none-eabi', '-mcpu=cortex-m33 -Os -g'],
])('an image for %s with %s', (triple, flags) => {
  const path = scratchFolder();
  tool([
    'clang-22',
    `--target=${triple}`,
    ...flags.split(' '),
    '-ffreestanding',
    '-w',
    '-S',
    '-emit-llvm',
    SOURCE,
    '-o',
    path('f.ll'),
  ]);
  const compiled = spillway([
    'compile',
    path('f.ll'),
    '--function-sections',
    '--data-sections',
    '-o',
    path('f.s'),
  ]);
  expect(compiled).toMatchObject({ status: 0, stderr: '' });
  tool(['llvm-mc-22', `-triple=${triple}`, '-filetype=obj', path('f.s'), '-o', path('f.o')]);
  tool(['arm-linux-gnueabi-ld', '-T', SCRIPT, '--gc-sections', path('f.o'), '-o', path('image')]);

  const symbols = tool(['llvm-nm-22', '--special-syms', path('image')]);
  expect(symbols).toContain('tick_handler');
  expect(symbols).not.toContain('unused');
  expect(symbols).toMatch(/^08000000 . vectors$/m);
  expect(attempt(['qemu-arm', path('image')]).status).toBe(45);
  if (flags.includes('execute-only'))
    expect(tool(['llvm-objdump-22', '-d', path('f.o')])).not.toMatch(/\.word|\[pc/);
});
