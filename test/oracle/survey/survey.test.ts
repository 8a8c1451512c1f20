/** llc's code for real programs is judged, and none of it is falsely accused. CI takes a small sample. */
import { expect, test } from 'vitest';
import { FULL } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { csmithPrograms } from '../support/programs.ts';
import { BUILDS } from './programs.ts';
import { survey, type Outcome } from './survey.ts';

const LIBRARIES = FULL ? ['stb', 'xxhash', 'sqlite'] : ['xxhash'];
const OTHERS = FULL ? [...csmithPrograms(1, 100), 'cpp', 'rust'] : [];
const OPTIONS = FULL ? {} : { sample: 3, effort: 0.1 };

/** llc-22 really narrows a volatile load on RV64: https://github.com/llvm/llvm-project/issues/200379 */
const isKnownFault = ({ pass, summary }: Outcome): boolean =>
  pass === 'riscv-opt-w-instrs' &&
  /expected volatile load .* found only 4 of those bytes/.test(summary);

test.each(Object.keys(BUILDS))('%s', { timeout: FULL ? 86_400_000 : 300_000 }, async (build) => {
  const folder = scratchFolder()('');
  for (const program of [...LIBRARIES, ...OTHERS]) {
    const outcomes = await survey(program, build, folder, OPTIONS);
    const given = (wanted: string): Outcome[] =>
      outcomes.filter(({ verdict }) => verdict === wanted);
    expect(
      given('broken').filter((one) => !isKnownFault(one)),
      program,
    ).toEqual([]);
    if (!LIBRARIES.includes(program)) continue;
    const share = given('clean').length / outcomes.length;
    expect(share, JSON.stringify(given('inconclusive'))).toBeGreaterThanOrEqual(0.95);
  }
});
