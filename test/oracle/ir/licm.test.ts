import { expect, test } from 'vitest';
import { loopProgram } from '../../support/loop-programs.ts';
import { FULL, tool } from '../../support/process.ts';
import { timeTravelAll } from '../../support/time-travel.ts';
import { opt } from './support.ts';

const BATCH = 60;
const BATCHES = Array.from({ length: FULL ? 50 : 2 }, (_, index) => index);
const run = (input) => tool(['lli-22', '-O0', '-jit-kind=mcjit'], { input }).split('\n');

test.each(BATCHES)('generated loops behave the same under lli after LICM, batch %i', (batch) => {
  const seeds = Array.from({ length: BATCH }, (_, index) => batch * BATCH + index);
  const input = opt(loopProgram(seeds), ['-passes=mem2reg']);
  const options = {
    passes: ['loop-simplify', 'licm'],
    settings: { 'loop-simplify.lcssa': batch % 2 === 1 },
  };
  const { text, travels } = timeTravelAll(input, options);
  expect(travels.flatMap(({ kinds }) => kinds)).toEqual(
    expect.arrayContaining(['clone-branch', 'rehoist', 'sink', 'promote']),
  );
  const expected = run(input);
  expect(expected).toHaveLength(BATCH + 1);
  expect(run(text)).toEqual(expected);
});
