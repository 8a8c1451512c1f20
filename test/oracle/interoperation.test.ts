/** Our objects call, and are called by, LLVM's, over generated signatures. */
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FULL } from '../support/process.ts';
import { Random } from '../support/random.ts';
import { scratchFolder } from '../support/scratch.ts';
import { compileProgram } from './support/judge.ts';
import { referenceObjectOf } from './support/programs.ts';
import { signaturePrograms } from './support/signatures.ts';
import { assemble, emulate, link, TARGET_NAMES } from './support/toolchain.ts';

const FUNCTIONS = FULL ? 100 : 25;
const SEEDS = FULL ? [1, 2, 3, 4] : [1];

test.for(TARGET_NAMES.flatMap((target) => SEEDS.map((seed) => ({ target, seed }))))(
  'calls between compilers on $target, seed $seed',
  ({ target, seed }) => {
    const path = scratchFolder();
    const build = { target, level: seed % 2 === 0 ? 'Oz' : 'O2' } as const;
    const [callees, caller] = Object.entries(
      signaturePrograms(FUNCTIONS, new Random(seed), target === 'aarch64'),
    ).map(([name, text]) => {
      const source = path(`${name}.c`);
      writeFileSync(source, text);
      return {
        ours: assemble(target, compileProgram(source, build, { folder: path() })),
        theirs: referenceObjectOf(source, build),
      };
    });
    const output = (...objects: string[]) =>
      emulate(target, link(target, objects, path('program'))).stdout.split('\n');

    const expected = output(caller.theirs, callees.theirs);
    expect(expected).toHaveLength(FUNCTIONS + 1);
    expect(output(caller.ours, callees.theirs)).toEqual(expected);
    expect(output(caller.theirs, callees.ours)).toEqual(expected);
  },
);
