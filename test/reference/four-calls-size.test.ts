/** The Thumb-1 call problem, from its IR and from its C. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tool } from '../support/process.ts';
import { timeTravel } from '../support/time-travel.ts';
import { referencePath } from './support.ts';

const path = (name: string) => referencePath('cases', 'regalloc', name);
const IR = readFileSync(path('four-calls.ll'), 'utf8');
const directCalls = (assembly: string) => assembly.match(/^\tbl bar$/gm)?.length;

test('four calls become direct, by way of splits and folds', () => {
  const { assembly, result, steps } = timeTravel(IR, { function: 'f' });
  expect(directCalls(assembly)).toBe(4);
  expect(result.codeBytes).toBeLessThanOrEqual(46);
  const decisions = steps.map(({ pass, kind }) => `${pass} ${kind}`);
  expect(decisions).toEqual(
    expect.arrayContaining(['greedy split', 'greedy fold', 'arm-direct-calls fold']),
  );
});

test('without the frame pointer they take 44 bytes', () => {
  const { assembly, result } = timeTravel(IR.replaceAll('"frame-pointer"="all"', ''), {
    function: 'f',
  });
  expect(directCalls(assembly)).toBe(4);
  expect(result.codeBytes).toBeLessThanOrEqual(44);
});

test.each([
  [[], 46],
  [['-fomit-frame-pointer'], 44],
])('so they do from C that asks for PIC, with %j', (flags, bytes) => {
  const clang = ['clang-22', '--target=arm-linux-gnueabi', '-march=armv6-m', '-Oz', ...flags];
  const { assembly, result } = timeTravel(
    tool([...clang, '-S', '-emit-llvm', path('four-calls.c'), '-o', '-']),
    { function: 'f' },
  );
  expect(directCalls(assembly)).toBe(4);
  expect(result.codeBytes).toBeLessThanOrEqual(bytes);
});
