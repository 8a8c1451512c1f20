/** Each row's size is the assembler's, and its semantics are QEMU's. */
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FULL, tool } from '../../support/process.ts';
import { Random } from '../../support/random.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { assemble, emulate, link } from '../support/toolchain.ts';
import {
  MEMORY_BYTES,
  MEMORY_START,
  PLAIN_ROWS,
  promisedFlags,
  randomCase,
  runByRow,
  spell,
  type RowCase,
} from './row-cases.ts';

const DRIVER = `
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
extern struct { void (*run)(unsigned *); unsigned size, state[8]; } cases[];
int main(void) {
  unsigned char *memory = mmap((void *)${MEMORY_START}, ${MEMORY_BYTES}, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  for (int n = 0; cases[n].run; n++) {
    unsigned *state = cases[n].state, hash = 0;
    for (int at = 0; at < ${MEMORY_BYTES}; at++) memory[at] = at * 37 + (at >> 8);
    cases[n].run(state);
    for (int at = 0; at < ${MEMORY_BYTES}; at++) hash = hash * 31 + memory[at];
    for (int i = 0; i < 7; i++) printf("%u ", state[i]);
    printf("%u %u %u\\n", state[7] >> 28, hash, cases[n].size);
  }
}`;

function assemblyOf({ instr, registers, flags }: RowCase, index: number) {
  return `.text
.thumb_func
case${index}: push {r4-r8, lr}; mov r8, r0; ldm r8, {r0-r7}; msr apsr_nzcvq, r7
.La${index}: ${spell(instr)}
.Lb${index}: mrs r7, apsr; stm r8, {r0-r7}; pop {r4-r8, pc}
.data
.long case${index}, .Lb${index} - .La${index}, ${registers.join(', ')}, ${(flags << 28) >>> 0}`;
}

test('the rows agree with llvm-mc and QEMU', () => {
  const path = scratchFolder();
  const random = new Random(7);
  const cases = PLAIN_ROWS.flatMap((opcode) =>
    Array.from({ length: FULL ? 100 : 10 }, () => randomCase(opcode, random)),
  );
  const head = '.syntax unified\n.arch armv7e-m\n.data\n.p2align 2\n.globl cases\ncases:';
  writeFileSync(path('cases.s'), [head, ...cases.map(assemblyOf), '.long 0\n'].join('\n'));
  writeFileSync(path('driver.c'), DRIVER);
  tool(['arm-linux-gnueabi-gcc', '-O2', '-c', path('driver.c'), '-o', path('driver.o')]);
  const program = link(
    'thumbv7m',
    [assemble('thumbv7m', path('cases.s')), path('driver.o')],
    path('rows'),
  );
  const lines = emulate('thumbv7m', program).stdout.trimEnd().split('\n');

  expect(PLAIN_ROWS.length).toBeGreaterThan(190);
  expect(lines).toHaveLength(cases.length);
  const wrong = cases.flatMap((one, index) => {
    const actual = lines[index].split(' ').map(Number);
    actual[7] &= promisedFlags(one.instr);
    const predicted = [...runByRow(one), one.instr.opcode.size];
    return predicted.join() === actual.join()
      ? []
      : [
          `${one.instr.opcode.name} (${spell(one.instr)}) on ${one.registers}: ${predicted} against ${actual}`,
        ];
  });
  expect(wrong).toEqual([]);
});
