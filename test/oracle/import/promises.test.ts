/** Sound code keeps its promises, or else a fault would be blamed on whichever pass had made one. */
import { expect, test } from 'vitest';
import { Explorer } from '../../../src-core/check/exec/explore/explorer.ts';
import { harnessAt } from '../../../src-core/check/oracles/execution.ts';
import { Believer } from '../../../src-core/check/promises/registers.ts';
import { parseModule } from '../../../src-core/ir/parser/index.ts';
import { findSemantics } from '../../../src-core/isa/registry.ts';
import { opcodeResolver } from '../../../src-core/mir/opcodes.ts';
import { Timeline } from '../../../src-core/timeline/timeline.ts';
import { importText } from '../../support/imported.ts';
import { logOf, variedIr } from './logs.ts';

const INPUTS = 4;

test.each(['thumbv7m-none-eabi', 'aarch64-linux-gnu', 'x86_64-linux-gnu', 'riscv64-linux-gnu'])(
  '%s',
  (triple) => {
    const log = logOf('llc-22', '-O2', '-print-after-all', variedIr(22, triple, '-O2'));
    const broken = new Set<string>();
    let runs = 0;
    for (const {
      name,
      module,
      timeline: { recording },
    } of importText(log).functions) {
      const target = findSemantics(module.subtarget(name)!);
      const open = () => new Timeline(recording, opcodeResolver(target));
      const [timeline, parsed] = [open(), parseModule(module.source!)];
      const harness = harnessAt({ suspect: { open, target, module: parsed } }, parsed, 0);
      const explorer = new Explorer(harness);
      const inputs = Array.from({ length: INPUTS }, () => explorer.next()!);
      for (const { name: pass, lastStep } of timeline.passes) {
        const fn = timeline.seek(lastStep);
        if (!fn.has('machine') || !timeline.isSettled(lastStep)) continue;
        const ids = new Set(fn.instrs().map(({ id }) => id));
        for (const promise of ['undef', 'dead', 'killed', 'nsw', 'nuw'] as const) {
          const state = harness.stateOf(fn, { watcher: new Believer(fn, promise, ids, 0) });
          const judgements = inputs.map(
            (input) => harness.replay(state, input).comparison.judgement,
          );
          runs += judgements.filter((one) => one === 'good').length;
          if (judgements.includes('bad')) broken.add(`${name}: ${promise} after ${pass}`);
        }
      }
    }
    expect([...broken]).toEqual([]);
    expect(runs).toBeGreaterThan(500);
  },
);
