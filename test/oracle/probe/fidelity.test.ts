import { describe, expect, test } from 'vitest';
import { packagePath } from '../../../src-main/system/installation.ts';
import { locate } from '../../../src-main/system/programs.ts';
import { FULL } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { irFor, MAIN_TRIPLES, sampled, tryProbe, type Trial } from './support.ts';

const SMALL = packagePath('test', 'oracle', 'probe', 'small.c');
const WIDENED = packagePath('test', 'oracle', 'probe', 'widened.c');
/** Every pass of a pipeline at -O2 leaves a dump, and each has more than this many. */
const PASSES = 40;

async function expectFaithful(argv: readonly string[], wishes: Partial<Trial> = {}) {
  const found = await tryProbe({ argv, folder: scratchFolder()(), ...wishes });
  expect(found.faults.slice(0, 5)).toEqual([]);
  expect(found.states).toBeGreaterThan(
    PASSES * Math.min(found.functions, wishes.sample ?? Infinity),
  );
  expect(found.allocations).toBeGreaterThanOrEqual(found.functions);
  expect(found.printed > 10).toBe(wishes.printed !== undefined);
}

describe("each pass ends in LLVM's own state, and the allocation checker agrees", () => {
  test.for(sampled(MAIN_TRIPLES))('on %s, where llc also reads each state', (triple) =>
    expectFaithful(['llc-22', '-O2', irFor(SMALL, [`--target=${triple}`])], { printed: 1 }),
  );

  const strangers = [
    ['s390x-linux-gnu'],
    ['powerpc64le-linux-gnu'],
    ['amdgcn-amd-amdhsa', '-mcpu=gfx900', '-nogpulib'],
  ];
  test.for(sampled(strangers))('on %s, which Spillway has no code for', ([triple, ...flags]) =>
    expectFaithful(['llc-22', '-O2', irFor(SMALL, [`--target=${triple}`, ...flags])]),
  );

  // Debian 12 has none of these. conda-forge's llvmdev has each, whose programs need the suffix.
  const others = [17, 18, 20, 21].filter((version) => locate(`llvm-config-${version}`, '.'));
  test.for(sampled([19, 16, ...others]))('with LLVM %i', (version) => {
    const ir = irFor(SMALL, ['--target=x86_64-linux-gnu'], version < 19 ? 14 : 19);
    return expectFaithful([`llc-${version}`, '-O2', ir], FULL ? { printed: 1 } : {});
  });

  test('for a constant that defines a wider register than it names', () =>
    expectFaithful(['llc-22', '-O2', irFor(WIDENED, ['--target=aarch64-linux-gnu'])]));

  const programs = FULL ? ['stb', 'xxhash', 'sqlite'] : [];
  test.for(programs.flatMap((program) => MAIN_TRIPLES.map((triple) => [program, triple])))(
    'for %s on %s',
    ([program, triple]) => {
      const ir = irFor(program, [`--target=${triple}`]);
      const sample = program === 'sqlite' ? 12 : undefined;
      return expectFaithful(['llc-22', '-O2', ir], { sample, printed: 2 });
    },
  );
});
