import { expect, test } from 'vitest';
import { FULL } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { judgeProgram } from './support/judge.ts';
import { testRealPrograms } from './support/suite.ts';

testRealPrograms([
  { target: 'aarch64', level: 'O2' },
  { target: 'aarch64', level: 'O0' },
  { target: 'aarch64', level: 'O2', debug: true },
  { target: 'aarch64', level: 'O0', debug: true },
  ...(FULL ? [{ target: 'aarch64', level: 'O3' } as const] : []),
]);

test.each(FULL ? (['O2', 'O0'] as const) : (['O2'] as const))('arm_neon.h at -%s', (level) => {
  const trial = { folder: scratchFolder()(), record: true };
  expect(judgeProgram('neon', { target: 'aarch64', level }, trial)).toBe('same');
});
