/** Large, dynamic and realigned frames, islands, far branches and wide tables, run under QEMU. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/scratch.ts';
import { judgeProgram } from '../support/judge.ts';

const PROGRAM = join(import.meta.dirname, 'programs', 'frames.c');

test.each([
  { target: 'thumbv6m', level: 'Oz', debug: true },
  { target: 'thumbv6m', level: 'O0' },
  { target: 'thumbv7m', level: 'Oz' },
  { target: 'thumbv7m', level: 'O2', debug: true },
] as const)('unusual frames and layouts on $target at -$level', (build) => {
  expect(judgeProgram(PROGRAM, build, { folder: scratchFolder()() })).toBe('same');
});
