import { describe, expect, test } from 'vitest';
import { assignIgnoresInterference } from '../../../resources/faults/assign-ignores-interference.ts';
import { FULL } from '../../support/process.ts';
import { Run, UNWORDED, type Setup } from './support/allocate.ts';
import { DIALECTS, type Dialect } from './support/dialects.ts';
import { generateMir } from './support/generate.ts';

const SEEDS = FULL ? 3400 : 80;
/** Besides the end of each pass, one step in this many is judged. */
const SPACING = 23;
const TIMEOUT = FULL ? 3_600_000 : undefined;

function generatedRun(dialect: Dialect, seed: number, setup?: Setup) {
  const registers = dialect.registerSets[seed % dialect.registerSets.length];
  return new Run(generateMir(dialect, seed), { registers, ...setup });
}

describe.each(Object.entries(DIALECTS))('generated functions for %s', (_, dialect) => {
  test('keep their meaning and their intervals at every stage', { timeout: TIMEOUT }, () => {
    const rules = new Set<string>();
    for (let seed = 1; seed <= SEEDS; seed++) {
      const run = generatedRun(dialect, seed);
      const problems = run.problems(({ number }) => (number + seed) % SPACING === 0);
      expect(problems, `seed ${seed}`).toEqual([]);
      for (const step of run.steps) {
        if (rules.has(step.reason.rule)) continue;
        rules.add(step.reason.rule);
        expect(JSON.stringify(run.explain(step))).not.toMatch(UNWORDED);
      }
    }
    const hard = ['evicted-lighter', 'local-split', 'region-split', 'block-split', 'spilled'];
    expect([...rules]).toEqual(
      expect.arrayContaining([...hard, 'rematerialized', 'already-stored']),
    );
  });

  test('are caught when interference is ignored', () => {
    const policies = new Map(assignIgnoresInterference.overrides.map((o) => [o.policy, o.choice]));
    const seeds = [1, 2, 3, 4, 5, 6, 7, 8];
    const runs = seeds.map((seed) => generatedRun(dialect, seed, { extensions: { policies } }));
    const blamed = runs.flatMap((run) => run.problems(({ kind }) => kind === 'assign').slice(0, 1));
    expect(blamed.length).toBeGreaterThan(seeds.length / 2);
    for (const problem of blamed) expect(problem).toContain('(assign)');
  });

  test('stay right when any one decision is skipped', { timeout: TIMEOUT }, () => {
    const optional = ['assign', 'evict', 'split', 'remat', 'fold', 'coalesce', 'hoist-spill'];
    for (let seed = 1; seed <= SEEDS / 16; seed++) {
      const { steps } = generatedRun(dialect, seed);
      for (const kind of optional) {
        const step = steps.findLast((each) => each.kind === kind);
        if (!step) continue;
        const run = generatedRun(dialect, seed, { skip: { function: 'f', step: step.number } });
        expect(
          run.problems(() => false),
          `seed ${seed}, ${kind}`,
        ).toEqual([]);
      }
    }
  });

  test('can be finished from any step without optional decisions', () => {
    for (let seed = 1; seed <= 8; seed++) {
      const run = generatedRun(dialect, seed, { finishFrom: { function: 'f', step: 15 * seed } });
      expect(
        run.problems(() => false),
        `seed ${seed}`,
      ).toEqual([]);
    }
  });
});
