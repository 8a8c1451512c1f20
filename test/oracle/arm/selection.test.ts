/** Generated expressions give the same results from our Thumb code as from llc's. */
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FULL, spillway, tool } from '../../support/process.ts';
import { Random } from '../../support/random.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { assemble, emulate, link, TOOLCHAINS } from '../support/toolchain.ts';
import { expressionProgram } from './expressions.ts';

const FUNCTIONS = FULL ? 1500 : 150;

test.each(['thumbv6m', 'thumbv7m'] as const)('generated expressions on %s', (target) => {
  const path = scratchFolder();
  const { triple, linker } = TOOLCHAINS[target];
  const { ir, driver } = expressionProgram(FUNCTIONS, new Random(1));
  writeFileSync(path('f.ll'), ir);
  writeFileSync(path('driver.c'), driver);
  tool([linker, '-O1', '-c', path('driver.c'), '-o', path('driver.o')]);
  tool(['llc-22', '-O1', `-mtriple=${triple}`, '-filetype=obj', path('f.ll'), '-o', path('llc.o')]);
  expect(spillway(['compile', path('f.ll'), '--target', triple, '-o', path('f.s')]).stderr).toBe(
    '',
  );
  const output = (object: string) =>
    emulate(target, link(target, [object, path('driver.o')], path('program'))).stdout.split('\n');

  const expected = output(path('llc.o'));
  expect(expected).toHaveLength(FUNCTIONS + 1);
  expect(output(assemble(target, path('f.s')))).toEqual(expected);
});
