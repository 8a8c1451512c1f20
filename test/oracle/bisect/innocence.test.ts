/** Bisect accuses no function of the unmodified real programs, and reaches a verdict on nearly all. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bisect } from '../../../src-core/bisect/bisect.ts';
import { Investigation } from '../../../src-core/bisect/investigation.ts';
import type { BisectResult } from '../../../src-core/bisect/result.ts';
import { readUnit } from '../../../src-core/compile/unit.ts';
import { FULL } from '../../support/process.ts';
import { compileSuspect } from '../../support/suspects.ts';
import { csmithPrograms, describeBuild, irOf, type Build } from '../support/programs.ts';

const BUILDS: readonly Build[] = [
  { target: 'thumbv6m', level: 'Oz' },
  { target: 'thumbv7m', level: 'Oz' },
  { target: 'aarch64', level: 'O2' },
];
const PROGRAMS = FULL ? ['stb', 'xxhash', 'sqlite', ...csmithPrograms(1, 20)] : ['stb', 'xxhash'];
/** A quick run takes every so many functions, and spends less on each. */
const [STRIDE, EFFORT] = FULL ? [1, 1] : [8, 0.2];
const HOUR = 3_600_000;

async function survey(build: Build, offset: number) {
  const results: BisectResult[] = [];
  for (const program of PROGRAMS) {
    const path = irOf(program, build);
    const unit = readUnit({ path, text: readFileSync(path, 'utf8') });
    for (const { name } of unit.functions.filter((_, index) => (index + offset) % STRIDE === 0)) {
      results.push(await bisect(new Investigation(compileSuspect(unit, name)), { effort: EFFORT }));
    }
  }
  return results;
}

test.each(BUILDS.map((build, index) => [describeBuild(build), build, index] as const))(
  '%s',
  async (label, build, index) => {
    const results = await survey(build, index);
    const clean = results.filter(({ verdict }) => verdict === 'clean').length;
    const shares = results.map(
      ({ evidence: { coverage } }) => coverage!.coveredBlocks / coverage!.blocks,
    );
    const median = shares.sort((a, b) => a - b)[shares.length >> 1];
    if (FULL)
      console.log(`${label}: ${clean} of ${results.length} clean, median coverage ${median}`);
    expect(results.filter(({ verdict }) => verdict === 'broken')).toEqual([]);
    expect(clean / results.length).toBeGreaterThanOrEqual(0.9);
    expect(median).toBeGreaterThanOrEqual(0.7);
  },
  HOUR,
);
