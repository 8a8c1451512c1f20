/** Bisect accuses no function of the unmodified real programs, and reaches a verdict on nearly all. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bisect } from '../../../src-core/check/bisect/bisect.ts';
import { Investigation } from '../../../src-core/check/bisect/investigation.ts';
import { readUnit } from '../../../src-core/mir/unit.ts';
import { FULL } from '../../support/process.ts';
import { compileSuspect } from '../../support/suspects.ts';
import { csmithPrograms, irOf, labelOf, type Build } from '../support/programs.ts';
import { Survey } from './survey.ts';

const BUILDS: readonly Build[] = [
  { target: 'thumbv6m', level: 'Oz' },
  { target: 'thumbv7m', level: 'O2' },
  { target: 'aarch64', level: 'O2' },
  ...(FULL ? [{ target: 'aarch64', level: 'O3' } as const] : []),
];
/** `stride` takes every so many functions, and `clean` is the least share of them that must be. */
const GROUPS = FULL
  ? [
      { title: 'stb and xxHash', programs: ['stb', 'xxhash'], stride: 1, effort: 1, clean: 0.97 },
      { title: 'SQLite', programs: ['sqlite'], stride: 1, effort: 1, clean: 0.97 },
      { title: 'csmith', programs: csmithPrograms(1, 200), stride: 1, effort: 1, clean: 0.9 },
    ]
  : [{ title: 'stb and xxHash', programs: ['stb', 'xxhash'], stride: 8, effort: 0.2, clean: 0.9 }];
const HOUR = 3_600_000;

describe.each(GROUPS)('$title', ({ title, programs, stride, effort, clean }) => {
  test.each(BUILDS)(
    'for $target at $level',
    async (build) => {
      const survey = new Survey();
      for (const program of programs) {
        const path = irOf(program, build);
        const unit = readUnit({ path, text: readFileSync(path, 'utf8') });
        const offset = BUILDS.indexOf(build);
        for (const { name } of unit.functions.filter((_, at) => (at + offset) % stride === 0)) {
          await survey.add(`${labelOf(program, build)} ${name}`, () =>
            bisect(new Investigation(compileSuspect(unit, name)), { effort }),
          );
        }
      }
      const { figures, accusations } = survey;
      if (FULL) console.log(title, build, figures);
      expect(accusations).toEqual([]);
      expect(figures.cleanShare).toBeGreaterThanOrEqual(clean);
      expect(figures.medianCoverage).toBeGreaterThanOrEqual(0.7);
    },
    2 * HOUR,
  );
});
