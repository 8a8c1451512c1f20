import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { differingObjects } from '../../../src-core/sources/probe/same-code.ts';
import { tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** Each function is one instruction, and follows the one before with no padding. */
function objectOf(triple: string, functions: Record<string, string>): Uint8Array {
  const at = scratchFolder();
  const parts = Object.entries(functions).map(
    ([name, code]) => `.type ${name},%function\n${name}: ${code}\n.size ${name}, .-${name}\n`,
  );
  writeFileSync(at('a.s'), parts.join(''));
  tool(['llvm-mc-22', `-triple=${triple}`, '-filetype=obj', at('a.s'), '-o', at('a.o')]);
  return readFileSync(at('a.o'));
}

test.each([
  ['x86_64-linux-gnu', 'ret', 'nop'],
  ['thumbv7m-none-eabi', 'bx lr', 'bx r0'],
])('on %s, a function is compared by just its own bytes', (triple, usual, other) => {
  const differing = (f: string, g: string) =>
    differingObjects(objectOf(triple, { f: usual, g: usual }), objectOf(triple, { f, g }), [
      'f',
      'g',
    ]);
  expect(differing(other, usual)).toEqual(['f']);
  expect(differing(usual, other)).toEqual(['g']);
});
