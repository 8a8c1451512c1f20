/** The tests of the real programs for one target. Each target has a file, so they run in parallel. */
import { describe, expect, test } from 'vitest';
import { FULL } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { judgeProgram } from './judge.ts';
import { csmithPrograms, describeBuild, type Build } from './programs.ts';

const ALL_SEEDS = 200;
const QUICK_SEEDS = 1;

/** SQLite is compiled in the first build and at -O3. In a quick run, stb is only in the first. */
export function testRealPrograms(builds: readonly Build[]): void {
  builds.forEach((build, index) => {
    describe(describeBuild(build), () => {
      const quickSeeds = csmithPrograms(index * QUICK_SEEDS + 1, (index + 1) * QUICK_SEEDS);
      const real = FULL || index === 0 ? ['stb', 'xxhash', 'language'] : ['xxhash', 'language'];
      if (build.level === 'O2' && (FULL || !build.debug)) real.push('loops');
      if (FULL && (index === 0 || build.level === 'O3')) real.push('sqlite');

      test.each(real)("%s prints what llc's code prints, and its session replays", (program) => {
        expect(judgeProgram(program, build, { folder: scratchFolder()(), record: true })).toBe(
          'same',
        );
      });

      test.each(FULL ? csmithPrograms(1, ALL_SEEDS) : quickSeeds)('%s', (program) => {
        const verdict = judgeProgram(program, build, { folder: scratchFolder()(), record: true });
        expect(['same', 'endless']).toContain(verdict);
      });
    });
  });
}
