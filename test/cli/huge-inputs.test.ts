import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { manyBlocks, straightLine } from '../support/generated-ir.ts';
import { FULL, spillway } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';

const BLOCKS = FULL ? 100_000 : 3000;
const ELEMENTS = FULL ? 1_700_000 : 170_000;

const CASES: [string, () => string, RegExp][] = [
  [`a function of ${BLOCKS} blocks`, () => manyBlocks(BLOCKS), /^blocks:/m],
  [
    `an initialiser of ${ELEMENTS} elements on one line`,
    () =>
      `${straightLine(5)}@table = global [${ELEMENTS} x i32] [${'i32 123456, '.repeat(ELEMENTS - 1)}i32 777777]`,
    /777777/,
  ],
  [
    'a zeroed array of 1 GB',
    () => `${straightLine(5)}@zeros = global [1073741824 x i8] zeroinitializer`,
    /\.(zero|space)\s+1073741824/,
  ],
];

test.each(CASES)(
  '%s compiles, and its session opens',
  { timeout: 3_600_000 },
  (_, make, expected) => {
    const at = scratchFolder();
    writeFileSync(at('a.ll'), make());
    const compiled = spillway(['compile', at('a.ll'), '-o', at('a.s'), '--record', at('s')]);
    expect(compiled).toMatchObject({ status: 0, stderr: '' });
    expect(expected.test(readFileSync(at('a.s'), 'utf8'))).toBe(true);
    expect(spillway(['check', at('s')]).status).toBe(0);
    expect(spillway(['show', at('s'), '--after', 'virtregrewriter']).status).toBe(0);
  },
);
