/** Bisect names the guilty pass of a public miscompile, and accuses none in the build that is right. */
import { describe, expect, test } from 'vitest';
import { FULL } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { bisectCase, driveCase, MISCOMPILES } from './cases.ts';

/** These need no probe but LLVM 22's. Some of the others need releases that Debian lacks. */
const QUICK = [
  'opt-indvars-doubled-extension',
  'x86-hoisted-undef-operand',
  'x86-slots-shared-across-setjmp',
];

describe.each(MISCOMPILES.filter(({ name }) => FULL || QUICK.includes(name)))('$name', (one) => {
  test('is what its driver says', () => {
    expect(driveCase(one, one.command, scratchFolder()())).toBe(one.wrong);
    if (one.rightCommand)
      expect(driveCase(one, one.rightCommand, scratchFolder()())).toBe(one.right);
  });

  test(one.obstacle ? 'is not called clean' : 'is blamed on its pass', () => {
    const blame = { verdict: 'broken', function: one.function, pass: one.guiltyPass };
    const result = bisectCase(one, one.command, scratchFolder()());
    expect(result).toMatchObject(one.obstacle ? { verdict: 'inconclusive' } : blame);
  });

  test.runIf(one.rightCommand)('is not accused once it is right', () => {
    expect(bisectCase(one, one.rightCommand!, scratchFolder()()).verdict).not.toBe('broken');
  });
});
